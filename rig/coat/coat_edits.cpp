#include "rig/coat/coat_edits.h"

#include "rig/coat/coat.h"
#include "rig/coat/coat_anatomy.h"
#include "rig/coat/coat_feature.h"
#include "rig/coat/growth_surface.h"
#include "rig/common/anatomy/body.h"
#include "rig/common/skin/bind.h"
#include "rig/common/skin/weight_edits.h"
#include "rig/framework/authoring/rigging_edits.h"
#include "rig/framework/authoring/skeleton_edits.h"
#include "rig/framework/document/creatures.h"
#include "rig/framework/scene/build.h"
#include "rig/framework/scene/largest_mesh.h"
#include "rig/framework/scene/rest_shape.h"
#include "rig/wing/feather_mesh.h"

namespace pinion {
namespace {

constexpr float kFarFromSkin = 0.05F;  // of the skin's size

// Where each feather's root is, in the space of marks, by number.
std::map<int, std::pair<Vec3, Vec3>> roots_of(const Scene& scene, const Id& id) {
  std::map<int, std::pair<Vec3, Vec3>> roots;
  const Coat& coat = *scene.products.of<Coat>(id);
  for (const Coat::Patch& patch : coat.patches) {
    const MeshItem& skin = scene.meshes[scene.mesh(patch.skin)];
    const Mat4 to_growth = to_modelled_space(skin, rest_world_of(scene, skin.carrier));
    const std::vector<Placement> placed = placed_as_modelled(coat, patch, skin, skin.mesh->positions, {});
    for (int f = 0; f < count(placed); ++f)
      roots[patch.feathers[f].number] = {transform_point(to_growth, placed[f].position), patch.frames.rest_normal(f)};
  }
  return roots;
}

// An export by weights takes a piece's first vertex for its root.
void make_first(Mesh& mesh, int vertex) {
  std::swap(mesh.positions[0], mesh.positions[vertex]);
  for (int& corner : mesh.corner_vertices) corner = corner == 0 ? vertex : corner == vertex ? 0 : corner;
}

// Every feather becomes one that was put by hand, so that none depends on how the skin is divided.
void make_single(Groom& groom, const Scene& scene) {
  const auto coat = scene.products.of<Coat>(groom.id);
  remove_marks(groom, [](const Mark& mark) { return mark.kind == Mark::Kind::single || mark.kind == Mark::Kind::row; });
  const auto placed = std::ranges::count(*groom.marks, Mark::Kind::placed, &Mark::kind);
  for (const auto& [number, root] : roots_of(scene, groom.id)) {
    if (number > placed) groom.marks.edit().push_back({Mark::Kind::single, root.first, root.second});
  }
  groom.settings["coat.count"] = 0.0;
  groom.settings["coat.spacing"] = std::min<double>(coat->spacing, setting_for("coat.spacing").high);
  groom.settings["coat.mirror"] = false;
}

}  // namespace

Id add_coat(Document& document, std::vector<Id> skins, const std::vector<Id>& region, const SettingValues& settings) {
  std::vector<MeshItem> items = document.setup.meshes;
  std::erase_if(items, [&](const MeshItem& mesh) {
    return skins.empty() ? is_scenery(document, mesh.id) : !contains(skins, mesh.id);
  });
  require_surface(items);
  skins.clear();
  for (const MeshItem& item : items) skins.push_back(item.id);
  Groom coat;
  coat.settings = settings;
  coat.meshes = skins;
  coat.region = region;
  for (const Body* body : document.setup.features.all<Body>()) {
    if (contains(body->meshes, skins[0])) coat.frame = body->frame;
  }
  for (const Groom* other : document.setup.features.all<Groom>()) {
    if (std::ranges::find_first_of(other->meshes, skins) != other->meshes.end()) coat.over.push_back(other->id);
  }
  if (Settings(settings).choice("coat.preset") != "plain") read_coat_anatomy(document, coat);
  return document.setup.features.add(coat).id;
}

void remove_marks(Groom& groom, bool (*goes)(const Mark&)) {
  const int settled = std::clamp(groom.settled_marks, 0, count(*groom.marks));
  groom.settled_marks = settled - static_cast<int>(std::ranges::count_if(std::span(*groom.marks).first(settled), goes));
  std::erase_if(groom.marks.edit(), goes);
}

Id anchor_meshes(Document& document, const Scene& scene, const std::vector<Id>& meshes, const SettingValues& settings,
                 const std::vector<Id>& onto) {
  std::vector<MeshItem> pieces, skins;
  for (const MeshItem& mesh : document.setup.meshes) {
    if (contains(meshes, mesh.id)) pieces.push_back(mesh);
    if (!contains(meshes, mesh.id) && (onto.empty() || contains(onto, mesh.id))) skins.push_back(mesh);
  }
  if (pieces.empty()) throw Error("select the meshes to anchor");
  if (skins.empty()) throw Error("every mesh would be anchored, which leaves no skin to anchor them to");
  require_surface(skins);
  const SurfaceQuery surface(rest_surface(skins, scene));
  // From the world at rest to the growth surface, for each vertex of the skins.
  const auto to_growth = [&](int vertex) {
    auto skin = skins.begin();
    for (; vertex >= count(skin->mesh->positions); ++skin) vertex -= count(skin->mesh->positions);
    return skin->skin.empty() ? Mat4(1) : inverse_affine(RestPlacement(*skin, scene).matrix(vertex));
  };
  std::erase_if(document.setup.meshes, [&](const MeshItem& mesh) { return contains(meshes, mesh.id); });
  SettingValues as_put = settings;
  as_put.try_emplace("coat.preset", std::string("plain"));
  Groom& coat = document.setup.features.edit<Groom>(add_coat(document, onto, {}, as_put));
  if (const Id creature = Ownership(document.setup).creature_of(coat.id + "/"); !creature.empty()) {
    give_meshes(document, creature, meshes);
    std::erase_if(find_by_id(document.setup.creatures, creature)->meshes,
                  [&](const Id& id) { return contains(meshes, id); });
  }
  coat.settings["coat.count"] = 0.0;
  for (const MeshItem& source : pieces) {
    require_surface({source});
    MeshItem piece = RestPlacement(source, scene).frozen();
    Mesh& mesh = piece.mesh.edit();
    make_first(mesh,
               best_index(count(mesh.positions), [&](int v) { return -surface.nearest(mesh.positions[v])->distance; }));
    const SurfaceHit hit = *surface.nearest(mesh.positions[0]);
    if (hit.distance > kFarFromSkin * bounds_of(surface.mesh().positions).diagonal())
      throw Error("the mesh '{}' is {:.3g} m from any skin; move it there, or leave it out", source.name, hit.distance);
    const Triangle& under = surface.mesh().triangles[hit.point.triangle];
    const Mat4 matrix = to_growth(under[0]);
    transform_mesh(mesh, matrix);
    const Vec3 root = transform_point(matrix, hit.position),
               normal = unit_or(transform_vector(matrix, area_normal(surface.mesh().positions, under)), kY);
    const Vec3 reach =
        std::ranges::max(mesh.positions, {}, [&](Vec3 position) { return distance(position, root); }) - root;
    transform_mesh(mesh, inverse_affine(to_matrix({root, look_along(reach, normal), Vec3(length(reach))})));
    coat.marks.edit().push_back({Mark::Kind::placed, root, normal, reach});
    coat.tweaks[Coat::role(count(*coat.marks))] = {.mesh = piece.mesh, .materials = piece.materials};
  }
  return coat.id;
}

void set_coat_piece(Document& document, const Id& coat, const Document& model, const std::string& model_name) {
  MeshItem item = largest_mesh(model, model_name);
  Mesh& mesh = item.mesh.edit();
  transform_mesh(mesh, feather_placement(mesh, model_name));
  make_first(mesh, best_index(count(mesh.positions), [&](int v) { return -length(mesh.positions[v]); }));
  transform_mesh(mesh, to_matrix({-mesh.positions[0]}));
  document.setup.features.edit<Groom>(coat).tweaks[kWholeCoat] = {.mesh = item.mesh, .materials = item.materials};
}

Id control_feather(Document& document, const Scene& scene, const Id& coat, Vec3 place) {
  Groom& groom = document.setup.features.edit<Groom>(coat);
  const auto roots = roots_of(scene, coat);
  if (roots.empty()) throw Error("'{}' has no feathers yet", groom.name);
  const auto& [number, root] =
      *std::ranges::min_element(roots, {}, [&](const auto& entry) { return distance(entry.second.first, place); });
  const std::map<int, Id>& controls = scene.products.of<Coat>(coat)->controls;
  if (controls.contains(number)) return controls.at(number);
  // The role seeds its chances from now on.
  int unused = number;
  for (const Coat::Patch& patch : scene.products.of<Coat>(coat)->patches) {
    const auto feather = std::ranges::find(patch.feathers, number, &Coat::Feather::number);
    if (feather != patch.feathers.end()) unused = feather->key;
  }
  while (groom.tweaks.contains(Coat::role(unused))) ++unused;
  groom.tweaks[Coat::role(unused)] = {.place = root.first, .normal = root.second};
  return coat + "/" + Coat::role(unused);
}

void give_feathers_joints(Document& document) {
  for (const Groom* groom : document.setup.features.all<Groom>()) {
    if (Settings(groom->settings).choice("coat.export") == "automatic")
      document.setup.features.edit<Groom>(groom->id).settings["coat.export"] = std::string("joints");
  }
}

void migrate_coats(Document& document, int format) {
  const auto goes_by_number = [](const auto& entry) {
    return entry.first != kWholeCoat && entry.second.mesh->polygon_count() == 0;
  };
  const auto has_any = [&](const Groom& groom) { return std::ranges::any_of(groom.tweaks, goes_by_number); };
  if (format >= 3) return;
  for (const Groom* groom : document.setup.features.all<Groom>())
    document.setup.features.edit<Groom>(groom->id).settled_marks = count(*groom->marks);
  if (document.setup.features.find_if<Groom>(has_any) == nullptr) return;
  Document still = document;
  still.setup.features.remove_if([](const Feature& feature) { return static_cast<bool>(feature.kind().simulate); });
  const auto scene = build(still);
  for (const Groom* groom : document.setup.features.all<Groom>()) {
    const auto roots = roots_of(*scene, groom->id);
    for (auto& entry : document.setup.features.edit<Groom>(groom->id).tweaks) {
      const auto root = roots.find(Coat::number_in(entry.first));
      if (goes_by_number(entry) && root != roots.end())
        std::tie(entry.second.place, entry.second.normal) = root->second;
    }
  }
}

void refit_coat(Document& document, const Scene& scene, const Id& id) {
  Groom& groom = document.setup.features.edit<Groom>(id);
  const auto shares_skin = [&](const Body& body) { return contains(body.meshes, groom.meshes.front()); };
  if (const Body* body = document.setup.features.find_if<Body>(shares_skin)) groom.frame = body->frame;
  if (!groom.anatomy.parts.empty()) read_coat_anatomy(document, groom);
  std::map<Id, int> votes;  // for each new joint, its vertices in the old region less those outside it
  bool has_same_joints = true;
  for (const MeshItem& mesh : document.setup.meshes) {
    if (!contains(groom.meshes, mesh.id) || mesh.skin.empty()) continue;
    const Skin& old = scene.meshes[scene.mesh(mesh.id)].skin;
    for (const Id& joint : groom.region)
      has_same_joints = has_same_joints && contains(old.joints, joint) == contains(mesh.skin.joints, joint);
    for (int v = 0; v < count(*old.weights); ++v)
      votes[mesh.skin.joints[(*mesh.skin.weights)[v][0].joint]] +=
          contains(groom.region, old.joints[(*old.weights)[v][0].joint]) ? 1 : -1;
  }
  if (has_same_joints) return;
  groom.region.clear();
  for (const auto& [joint, vote] : votes) {
    if (vote > 0) groom.region.push_back(joint);
  }
  if (groom.region.empty()) throw Error("no new joint moves the skin that it covers; make it cover everything first");
}

void replace_mesh(Document& document, const Scene& scene, const Id& mesh, const Document& model, Notes& notes) {
  for (const Groom* groom : document.setup.features.all<Groom>()) {
    if (contains(groom->meshes, mesh) && Settings(resolved_settings(*groom)).integer("coat.count") > 0)
      make_single(document.setup.features.edit<Groom>(groom->id), scene);
  }
  const std::vector<MeshItem> weights = authored_mesh(document, scene, mesh).skin.empty()
                                            ? std::vector<MeshItem>()
                                            : weights_by_name(document, scene, {mesh});
  MeshItem &item = authored_mesh(document, scene, mesh), fresh = largest_mesh(model, "the edited model");
  require_surface({fresh});
  // Both into one space: a bound mesh is kept in the world, and any other in its carrier.
  if (item.skin.empty()) {
    transform_mesh(fresh.mesh.edit(), inverse_affine(rest_world_of(scene, item.carrier)));
  } else {
    const MeshItem at_rest = RestPlacement(item, scene).frozen();
    item.mesh = at_rest.mesh;
    item.morphs = at_rest.morphs;
  }
  if (!item.morphs.empty() && (fresh.mesh->corner_vertices != item.mesh->corner_vertices ||
                               count(fresh.mesh->positions) != count(item.mesh->positions))) {
    std::vector<Morph> morphs(item.morphs.size());
    std::ranges::transform(item.morphs, morphs.begin(), [](const MorphItem& morph) { return *morph.targets; });
    refit_morphs(morphs, *item.mesh, fresh.mesh->positions);
    for (int m = 0; m < count(morphs); ++m) item.morphs[m].targets = std::move(morphs[m]);
    notes.push_back(fmt::format("the blendshapes of '{}' were carried to its new vertices by position", item.name));
  }
  item.mesh = fresh.mesh;
  if (weights.empty()) return;
  item.skin = {.joints = item.skin.joints,
               .weights = Weights(item.mesh->positions.size(), {{{0, 1}}}),
               .method = item.skin.method};
  load_weights(document, *build(document), weights, {mesh}, notes);
}

}  // namespace pinion
