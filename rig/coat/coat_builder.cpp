#include "rig/coat/coat_builder.h"

#include <ranges>

#include "core/anchors/scatter.h"
#include "core/operations/surface_constraints.h"
#include "core/parallel.h"
#include "core/random.h"
#include "core/schedule/evaluate.h"
#include "rig/coat/coat.h"
#include "rig/coat/pieces.h"
#include "rig/coat/roots.h"

namespace pinion {
namespace {

// Of a feather's brightness at full variation, either way; a size varies by all of it, but shades stand out more.
constexpr float kShadeVariation = 0.7F;
// The cosine past which skin faces away from a feather, and so is the far side of a limb rather than beneath it.
constexpr float kFacingAway = 0.2F;

class CoatBuilder {
 public:
  CoatBuilder(const Groom& groom, const BuildContext& context)
      : out(&context.earlier),
        feature_(groom),
        settings_(feature_.settings),
        growth_(groom, context),
        kind_(static_cast<PieceKind>(index_of(setting_for("coat.kind").choices, settings_.choice("coat.kind")))),
        coat_{.id = feature_.id,
              .name = feature_.name,
              .links = settings_.integer("coat.links"),
              .by_axis = settings_.number("coat.orient"),
              .exports_joints = settings_.choice("coat.export") == "joints"} {
    if (growth_.surface().mesh().triangles.empty())
      throw Error("'{}' has no skin to grow on; remove it first", feature_.name);
    roots_ = find_roots(feature_, growth_, out.notes);
    coat_.spacing = roots_.spacing;
    add_pieces();
    for (int skin = 0; skin < count(growth_.skins()); ++skin) add_patch(skin);
    add_main_control();
    out.products.add(feature_.id, std::make_shared<const Coat>(std::move(coat_)));
  }

  Assembly out;

 private:
  void add_pieces() {
    const auto piece = [](const Shared<Mesh>& mesh, const std::vector<Material>& materials) {
      return Coat::Piece{std::make_shared<Deformer>(mesh, Weights(), std::vector<Shared<Morph>>()), materials};
    };
    coat_.pieces = {piece(make_piece(kind_), {piece_material(kind_)})};
    for (const auto& [role, tweak] : feature_.tweaks) {
      const int number = roots_.numbers.contains(role) ? roots_.numbers.at(role) : Coat::number_in(role);
      // A role that goes by its number gives way to one whose place has that number now.
      if (!roots_.numbers.contains(role) && std::ranges::count(std::views::values(roots_.numbers), number) > 0)
        continue;
      tweaks_[number] = &tweak;
      roles_[number] = role;
      if (tweak.mesh->polygon_count() == 0) continue;
      pieces_[number] = number == 0 ? 0 : count(coat_.pieces);
      (number == 0 ? coat_.pieces[0] : coat_.pieces.emplace_back()) = piece(tweak.mesh, tweak.materials);
    }
  }

  void add_patch(int index) {
    const GrowthSurface::Skin& skin = growth_.skins()[index];
    std::vector<int> numbers;
    std::vector<SurfacePoint> points;
    for (int number = 1; const Root& root : roots_.all) {
      if (growth_.skin_of(root.point) == index && !(tweaks_.contains(number) && tweaks_[number]->removed)) {
        numbers.push_back(number);
        points.push_back(growth_.on_skin(root.point));
      }
      ++number;
    }
    if (points.empty()) return;
    Coat::Patch& patch =
        coat_.patches.emplace_back(Coat::Patch{skin.item->id,
                                               skin.top_joint,
                                               {skin.surface, *skin.item->skin.weights, skin.bones, points},
                                               std::vector<Coat::Feather>(points.size())});
    const Style style = read_style();
    const Transform to_skin = decompose(inverse_affine(skin.to_growth));
    parallel_each(count(points), 256, [&](int f) {
      patch.feathers[f] = feather(numbers[f], skin, to_skin, patch.frames.rest_normal(f), style);
    });
    for (int f = 0; f < count(points); ++f) {
      if (tweaks_.contains(numbers[f])) add_control(skin, patch.feathers[f], points[f]);
    }
  }

  struct Style {
    Vec3 shape;  // width and length in metres, and lift
    Vec3 colour;
    float from_skin, variation;
    int seed;
    bool mirrored;
  };

  Style read_style() const {
    Vec3 shape = usual_shape(kind_) * Vec3(roots_.spacing * settings_.number("coat.width"),
                                           roots_.spacing * settings_.number("coat.length"), 1);
    if (pieces_.contains(0)) shape.x = shape.y * settings_.number("coat.width");  // the artist's keeps its proportions
    return {shape + kZ * radians(settings_.number("coat.lift")),
            pow(settings_.vector("coat.colour"), Vec3(2.2F)),
            settings_.number("coat.skin_colour"),
            settings_.number("coat.variation"),
            settings_.integer("coat.seed"),
            settings_.on("coat.mirror")};
  }

  Coat::Feather feather(int number, const GrowthSurface::Skin& skin, const Transform& to_skin, Vec3 normal_in_skin,
                        const Style& style) const {
    const Root& root = roots_.all[number - 1];
    const Vec3 place = growth_.place(root.point), normal = conjugate(to_skin.rotation) * normal_in_skin;
    // One that has a role keeps the chances that it had when it got it.
    const int own_number = roles_.contains(number) ? Coat::number_in(roles_.at(number)) : number;
    const auto chance = [&](const char* what) {
      return 2 * hashed_unit(static_cast<std::uint64_t>(style.seed) << 32 | own_number, what) - 1;
    };
    const Painted painted = painted_at(feature_, style.mirrored, place, normal,
                                       {.colour = mix(style.colour, growth_.colour(root.point), style.from_skin),
                                        .flow = root.heading != Vec3(0) ? root.heading : growth_.flow(root.point)});
    const Tweak plain, &tweak = tweaks_.contains(number) ? *tweaks_.at(number) : plain;
    const float length = std::max(style.shape.y * painted.length * (1 + 0.5F * style.variation * chance("length")),
                                  1e-6F * growth_.size());
    Coat::Feather made{
        .number = number,
        .piece = pieces_.contains(number) ? pieces_.at(number) : 0,
        .frame = look_along(flattened(painted.flow, normal), normal) *
                 angleAxis(0.5F * style.variation * chance("turn") + radians(tweak.turn_degrees), kY),
        .size = Vec3(style.shape.x * painted.width, length, length),
        .colour = pieces_.contains(0)
                      ? Vec3(1)
                      : glm::min(painted.colour * (1 + kShadeVariation * style.variation * chance("shade")), 1.F),
        .lift = style.shape.z + radians(painted.lift),
        .along = growth_.along(place),
        .response = painted.response,
        .chance = {chance("x"), chance("y"), chance("z")}};
    const bool placed = root.own != nullptr && root.own->kind == Mark::Kind::placed;
    if (placed) {
      made.frame = look_along(root.own->value, root.own->normal);
      made.size = Vec3(glm::length(root.own->value));
      made.colour = Vec3(1);
    }
    made.size *= tweak.scale;
    find_probes(made, root, skin, normal);
    made.frame = to_skin.rotation * made.frame;
    made.size *= std::abs(to_skin.scale.x);
    // The artist's own meshes rest just as they were put.
    if (placed)
      made.lift = -skin_slope(made, skin.surface.positions, transform_point(to_matrix(to_skin), place), made.frame,
                              made.size.z);
    return made;
  }

  void find_probes(Coat::Feather& feather, const Root& root, const GrowthSurface::Skin& skin, Vec3 normal) const {
    const Vec3 way = unit_or(flattened(feather.frame * kZ, normal), kZ) * feather.size.z;
    const auto beneath = [&](int triangle) {
      return &growth_.skins()[growth_.skin_of({triangle})] == &skin &&
             dot(growth_.face_normal({triangle}), normal) > -kFacingAway;
    };
    const Vec3 place = growth_.place(root.point);
    const auto under = [&](float fraction) {
      // From above, since ahead of a crease the feather's own line is already inside the skin.
      const float reach = fraction * feather.size.z;
      const std::optional<SurfaceHit> hit =
          growth_.surface().cast({place + way * fraction + normal * reach, -normal}, 0, 1.5F * reach);
      if (hit && beneath(hit->point.triangle)) return *hit;
      return growth_.surface().nearest(place + way * fraction, reach, beneath).value_or(SurfaceHit{root.point, place});
    };
    // The tip, and the steepest place before it.
    const std::array on_the_way{under(0.2F), under(0.35F), under(0.55F), under(0.75F)};
    const int steepest = best_index(count(on_the_way), [&](int k) {
      return dot(unit_or(on_the_way[k].position - place, -normal), normal) - (k == 2 ? 0 : 0.05F);
    });
    for (int k = 0; const SurfacePoint& point : {on_the_way[steepest].point, under(1).point}) {
      feather.probes[k++] = {skin.surface.triangles[growth_.on_skin(point).triangle], point.barycentric};
    }
  }

  // The coat reads the control's channels; the pin only carries it along for the artist to see.
  void add_control(const GrowthSurface::Skin& skin, const Coat::Feather& feather, const SurfacePoint& point) {
    const std::string& role = roles_.at(feather.number);
    const Id control = coat_.id + "/" + role;
    const Transform in_skin{point.interpolate(skin.surface.positions, skin.surface.triangles),
                            feather.frame * angleAxis(-feather.lift, kX)};
    const float length = glm::length(transform_vector(skin.to_growth, kZ * feather.size.z));
    Node& node = out.add_control(control, fmt::format("{}_{}_ctl", feature_.name, role), "", {}, ControlShape::pin,
                                 0.8F * length, Side::centre);
    node.free_channels = kRotates;
    for (const char* name : {"curl", "sway"}) {
      if (coat_.links > 1)
        out.attributes.push_back({{control, name}, 0, -170, 170, "Degrees by which the chain bends"});
    }
    coat_.controls[feather.number] = control;
    out.linkers.emplace_back([control, in_skin, mesh = skin.item->id](const Scene& scene, Rig& rig) {
      SurfacePin pin;
      pin.node = scene.node(offset_of(control));
      pin.mesh = scene.mesh(mesh);
      const SplitMesh& split = rig.meshes[pin.mesh].deformer->split();
      SurfaceHit hit;
      for (int t = 0; t < count(split.triangles); ++t)
        try_nearer(in_skin.translation, split.positions, split.triangles, t, hit);
      const Vec3 normal = unit_or(hit.point.interpolate(split.normals, split.triangles), kY),
                 edge = split.positions[split.triangles[hit.point.triangle][1]] -
                        split.positions[split.triangles[hit.point.triangle][0]];
      pin.point = hit.point;
      pin.offset = {{}, conjugate(look_along(flattened(edge, normal), normal)) * in_skin.rotation};
      rig.add_operation("the pin of " + scene.name_of(control), std::move(pin));
    });
  }

  void add_main_control() {
    const GrowthSurface::Skin& skin = growth_.skins()[0];
    const Id parent = skin.item->skin.empty() ? skin.item->carrier : skin.item->skin.joints[skin.top_joint],
             control = coat_.control();
    const Box box = bounds_of(growth_.surface().mesh().positions);
    const Vec3 place(box.centre().x, box.high.y + 0.05F * growth_.size(),
                     box.low.z + box.extent().z * (0.2F + 0.6F * hashed_unit(0, feature_.id)));
    out.add_control(control, feature_.name + "_ctl", parent, {place}, ControlShape::cross, 0.02F * growth_.size(),
                    Side::centre)
        .free_channels = 0;
    const auto dial = [&](const char* name, float initial, float low, float high, const char* help) {
      out.attributes.push_back({{control, name}, initial, low, high, help});
    };
    dial("raise", 0, 0, 1.3F, "Lifts the coat, like hackles");
    dial("ruffle", 0, 0, 1, "Turns each feather its own way");
    dial("wave", 0, 0, 1, "The height of a wave along the body");
    dial("wave_phase", 0, -1e6, 1e6, "Key this to send the wave from head to tail: 1 is one wave");
    dial("from", 0, 0, 1, "Where raise, ruffle and wave start: 0 is the head and 1 the tail");
    dial("to", 1, 0, 1, "Where they end");
    dial("curl", 0, -2, 2, "Radians by which chains curl away from the skin");
    dial("wind", 0, 0, 2, "Gusts that loop with the clip");
    dial("lag", 0, 0, 2, "How much feathers spring behind the body's movement");
    for (const char* name : {"wind", "lag"})
      out.automations.push_back({fmt::format("{}: {}", feature_.name, name), {control, name}});
  }

  const Groom& feature_;
  Settings settings_;
  GrowthSurface growth_;
  PieceKind kind_;
  Coat coat_;
  Roots roots_{};
  std::map<int, const Tweak*> tweaks_;  // by number; 0 is the whole coat
  std::map<int, std::string> roles_;
  std::map<int, int> pieces_;
};

}  // namespace

Assembly build_coat(const Groom& groom, const BuildContext& context) {
  return std::move(CoatBuilder(groom, context).out);
}

}  // namespace pinion
