#include "rig/wing/membrane/grown_membrane.h"

#include "core/mesh/surface_query.h"
#include "rig/wing/membrane/membrane.h"
#include "rig/wing/membrane/panels.h"

namespace pinion::kept {
namespace {

constexpr int kSkinRows = 12;  // of quads, from the arm to the trailing edge
constexpr int kPanelColumns = 9, kInnerColumns = 20;
constexpr int kTubeSides = 8;
constexpr int kRootCorners = 7;
// In the wing's length: the radius at the shoulder, the elbow, the wrist, a knuckle and a tip; and the thumb's reach.
constexpr float kShoulderRadius = 0.024F, kElbowRadius = 0.014F, kWristRadius = 0.012F, kKnuckleRadius = 0.0065F,
                kTipRadius = 0.0012F, kThumbLength = 0.065F;
constexpr float kShaftWaist = 0.75F;      // a bone is this thick in the middle, for its ends
constexpr float kDeepestScallop = 0.42F;  // of the panel's width, or of its depth if that is less
constexpr float kFrontSkinSag = 0.3F;     // the skin before the elbow is cut this far from the straight line to it
enum Slot { kSkinSlot, kBoneSlot };

// On the skin, from the shoulder back to where the trailing edge joins.
std::vector<CarriedPoint> root_along_body(const Body& body, const KeptWing& wing, float join) {
  const WingSkeleton& skeleton = *wing.skeleton;
  TriangleMesh surface{.triangles = wing.skin.triangles};
  for (const WingSkin::Vertex& vertex : wing.skin.vertices) surface.positions.push_back(vertex.spread);
  const SurfaceQuery query(std::move(surface));
  const Motions spread = skeleton.spread_motions();
  const Vec3 shoulder = skeleton.bones[skeleton.shoulder].start;
  const float hips = transform_point(skeleton.from_world, body.parts.front().guides.front()).z;
  const float reach = join * std::max(shoulder.z - hips, 0.15F * wing.skin.length);
  std::vector<CarriedPoint> root{{skeleton.on_bone(skeleton.shoulder, 0).modelled(), wholly_on(WingSkeleton::kChest)}};
  for (int corner = 1; corner < kRootCorners; ++corner) {
    const Vec3 axis = kZ * (shoulder.z - reach * static_cast<float>(corner) / (kRootCorners - 1));
    const Ray outward{axis, BodyHull::outward(shoulder)};
    const std::optional<SurfaceHit> skin = query.cast(outward, 0, 2 * length(Vec2(shoulder)));
    const Vec3 place = outward.at(skin ? 0.97F * skin->distance : length(Vec2(shoulder)));
    const WingSkin::Vertex* near = wing.skin.nearest(place, false);
    const VertexWeights weights =
        near != nullptr ? trunk_weights(skeleton, near->weights) : wholly_on(WingSkeleton::kChest);
    Mat4 motion(0);
    for (const auto [joint, weight] : used(weights)) motion += spread[joint] * weight;
    root.emplace_back(transform_point(inverse_affine(motion), place), weights);
  }
  return root;
}

// Builds in wing space, with weights on the skeleton's joints.
class MembraneMesher {
 public:
  explicit MembraneMesher(const KeptWing& wing) : skeleton_(*wing.skeleton), length_(wing.skin.length) {}

  void add_panel(const Panels& panels, int panel, float scallop) {
    const auto place = [&](float across, float back) { return panels.at(panel, across, back).modelled(); };
    const float depth = distance(place(0.5F, 0), place(0.5F, 1));
    const float cut = scallop * kDeepestScallop * std::min(distance(place(0, 1), place(1, 1)) / depth, 1.F);
    add_grid(panel == 0 ? kInnerColumns : kPanelColumns, kSkinRows, kSkinSlot, [&](float across, float row) {
      const float back = row * (1 - cut * std::sin(kPi * across)), from_spar = std::min(across, 1 - across);
      const float on_arm = from_spar > 0 ? from_spar / (from_spar + back) : 0;
      add_vertex(place(across, back),
                 mixed(panels.between_spars(panel, across, back), panels.on_arm(panel, across), on_arm).weights());
    });
  }

  // The propatagium, which spans the bend of the elbow.
  void add_front_skin() {
    if (skeleton_.wrist - skeleton_.shoulder != 2) return;
    const CarriedPoint shoulder = skeleton_.on_bone(skeleton_.shoulder, 0),
                       wrist = skeleton_.on_bone(skeleton_.elbow, 1);
    add_grid(kPanelColumns + 1, 2, kSkinSlot, [&](float across, float row) {
      const CarriedPoint arm = across < 0.5F ? skeleton_.on_bone(skeleton_.shoulder, 2 * across)
                                             : skeleton_.on_bone(skeleton_.elbow, 2 * across - 1);
      const CarriedPoint point = mixed(mixed(shoulder, wrist, across), arm, mix(kFrontSkinSag, 1.F, row));
      add_vertex(point.modelled(), point.weights());
    });
  }

  void add_arm() {
    for (int b = skeleton_.shoulder; b < skeleton_.wrist; ++b) {
      add_bone(b, b == skeleton_.shoulder ? kShoulderRadius : kElbowRadius,
               b + 1 == skeleton_.wrist ? kWristRadius : kElbowRadius);
    }
    add_finger(skeleton_.wrist, skeleton_.arm_bones, kWristRadius);
    const Vec3 wrist = skeleton_.on_bone(skeleton_.wrist, 0).modelled();
    const Vec3 thumb = wrist + normalize(Vec3(-0.1F, 0.25F, 1)) * (kThumbLength * length_);
    add_tube(wrist, thumb, 0.7F * kWristRadius, kTipRadius, WingSkeleton::joint_of(std::max(skeleton_.wrist - 1, 0)));
  }

  void add_finger(int first, int end, float root_radius) {
    for (int b = first; b < end; ++b)
      add_bone(b, b == first ? root_radius : kKnuckleRadius, b + 1 == end ? kTipRadius : kKnuckleRadius);
  }

  Mesh mesh;
  Weights weights;

 private:
  void add_vertex(Vec3 place, const VertexWeights& own) {
    mesh.positions.push_back(place);
    weights.push_back(own);
  }

  // Its front faces up when columns go outwards and rows backwards.
  void add_grid(int columns, int rows, Slot slot, const std::function<void(float, float)>& add_vertex_at) {
    const int first = count(mesh.positions);
    const auto share = [](int step, int steps) { return static_cast<float>(step) / static_cast<float>(steps); };
    for (int row = 0; row <= rows; ++row) {
      for (int column = 0; column <= columns; ++column) add_vertex_at(share(column, columns), share(row, rows));
    }
    for (int cell = 0; cell < rows * columns; ++cell) {
      const int a = first + cell + cell / columns, d = a + columns + 1;
      // Fingers meet at the wrist, where a quad has no front edge.
      distance(mesh.positions[a], mesh.positions[a + 1]) < 1e-6F * length_ ? mesh.add_polygon({a, d + 1, d})
                                                                           : mesh.add_polygon({a, a + 1, d + 1, d});
      mesh.polygon_slots.push_back(slot);
    }
  }

  void add_bone(int bone, float start_radius, float end_radius) {
    add_tube(skeleton_.on_bone(bone, 0).modelled(), skeleton_.on_bone(bone, 1).modelled(), start_radius, end_radius,
             WingSkeleton::joint_of(bone));
  }

  // Each bone is rigid and has round ends, which close the joint however far it bends.
  void add_tube(Vec3 start, Vec3 end, float start_radius, float end_radius, int joint) {
    struct Ring {
      float share;   // along the bone
      float beyond;  // and farther, in radii
      float girth;
    };
    constexpr std::array<Ring, 9> kRings{{{0, -1, 0.05F},
                                          {0, -0.7F, 0.7F},
                                          {0, 0, 1},
                                          {0.15F, 0, (1 + kShaftWaist) / 2},
                                          {0.55F, 0, kShaftWaist},
                                          {0.9F, 0, kShaftWaist},
                                          {1, 0, 1},
                                          {1, 0.7F, 0.7F},
                                          {1, 1, 0.05F}}};
    const Quat axes = look_along(end - start, kY);
    const int first = count(mesh.positions);
    for (const Ring& ring : kRings) {
      const float radius = mix(start_radius, end_radius, ring.share) * length_;
      for (int side = 0; side < kTubeSides; ++side) {
        const float angle = 2 * kPi * static_cast<float>(side) / kTubeSides;
        const Vec3 offset(ring.girth * std::cos(angle), ring.girth * std::sin(angle), ring.beyond);
        add_vertex(mix(start, end, ring.share) + axes * offset * radius, wholly_on(joint));
      }
    }
    for (int a = first; a + kTubeSides < count(mesh.positions); ++a) {
      const int b = (a - first + 1) % kTubeSides == 0 ? a + 1 - kTubeSides : a + 1;
      mesh.add_polygon({a, b, b + kTubeSides, a + kTubeSides});
      mesh.polygon_slots.push_back(kBoneSlot);
    }
  }

  const WingSkeleton& skeleton_;
  float length_;
};

Material plain_material(const char* name, Vec3 srgb, bool two_sided) {
  return {.name = name, .colour = Vec4(pow(srgb, Vec3(2.2F)), 1), .roughness = 0.6F, .two_sided = two_sided};
}

// Seen from above, for an artist to paint on.
void add_plan_uvs(Mesh& mesh) {
  const Box box = bounds_of(mesh.positions);
  for (const int v : mesh.corner_vertices) {
    const Vec3 place = mesh.positions[v];
    mesh.corner_uvs.push_back(Vec2(place.x - box.low.x, box.high.z - place.z) /
                              std::max(box.extent().x, box.extent().z));
  }
}

Skin skin_of(const WingSkeleton& skeleton, const Weights& weights) {
  Skin skin;
  for (const VertexWeights& own : weights) {
    WeightSum sum;
    for (const auto [joint, weight] : used(own)) {
      if (!contains(skin.joints, skeleton.joints[joint].id)) {
        skin.joints.push_back(skeleton.joints[joint].id);
        skin.inverse_binds.push_back(skeleton.joints[joint].to_joint * skeleton.from_world);
      }
      sum.add(index_of(skin.joints, skeleton.joints[joint].id), weight);
    }
    skin.weights.edit().push_back(sum.take());
  }
  return skin;
}

}  // namespace

void GrownMembrane::mark(KeptWing& wing) const {
  std::vector<WingSkin::Vertex>& vertices = wing.skin.vertices;
  const int first = count(vertices) - count(mesh.mesh->positions);
  wing.root = root;
  wing.flesh.clear();
  for (int v = 0; v < count(vertices); ++v) {
    vertices[v].wing = v >= first ? 1 : 0;
    wing.flesh.push_back(v >= first + skin_vertices ? 1 : 0);
  }
}

GrownMembrane grow_membrane(const Wings& wings, const Body& body, const KeptWing& wing, const Settings& settings) {
  const WingSkeleton& skeleton = *wing.skeleton;
  GrownMembrane grown{.root = root_along_body(body, wing, settings.number("wing.membrane.join"))};
  const std::vector<int> fingers = spar_fingers(wing);
  const Panels panels(skeleton, fingers, grown.root);
  MembraneMesher mesher(wing);
  for (int panel = 0; panel < panels.panel_count(); ++panel)
    mesher.add_panel(panels, panel, settings.number("wing.membrane.scallop"));
  grown.skin_vertices = count(mesher.mesh.positions);
  mesher.add_front_skin();
  mesher.add_arm();
  for (const int f : fingers)
    mesher.add_finger(skeleton.fingers[f].first, skeleton.fingers[f].end(), 1.3F * kKnuckleRadius);
  add_plan_uvs(mesher.mesh);
  transform_mesh(mesher.mesh, skeleton.to_world);

  const std::string name = std::string("membrane") + suffix_of(skeleton.part->side);
  grown.mesh = {.id = wings.id + "/" + name,
                .name = name,
                .mesh = std::move(mesher.mesh),
                .materials = {plain_material("membrane", settings.vector("wing.membrane.colour"), true),
                              plain_material("wing_arm", settings.vector("wing.membrane.bone_colour"), false)},
                .skin = skin_of(skeleton, mesher.weights)};
  return grown;
}

}  // namespace pinion::kept
