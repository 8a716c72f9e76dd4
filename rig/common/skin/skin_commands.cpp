#include "rig/common/skin/skin_commands.h"

#include "core/mesh/surface_query.h"
#include "rig/common/skin/bind.h"
#include "rig/common/skin/weight_edits.h"
#include "rig/framework/authoring/rigging_edits.h"

namespace pinion {
namespace {

std::vector<Id> bound_meshes(Call& call) {
  const auto is_bare = [&](const Id& id) { return authored_mesh(call.document, call.scene, id).skin.empty(); };
  if (call.items("meshes", Call::Among::meshes).empty())
    call.creature([&](const Creature& each) { return !std::ranges::all_of(skins_of(call.document, each), is_bare); });
  std::vector<Id> meshes = call.meshes_or_creatures("meshes");
  for (const MeshItem& mesh : meshes.empty() ? call.scene.meshes : std::vector<MeshItem>()) {
    if (find_by_id(call.document.setup.meshes, mesh.id) != nullptr) meshes.push_back(mesh.id);
  }
  std::erase_if(meshes, is_bare);
  if (meshes.empty()) throw Error("no mesh has weights yet; bind first");
  return meshes;
}

// Each skeleton is bound by itself, so no creature needs to be named.
std::vector<Id> meshes_or_all(Call& call) {
  return call.named_creature().empty() ? call.items("meshes", Call::Among::meshes) : call.meshes_or_creatures("meshes");
}

Brush brush_of(const Call& call) {
  Brush brush{.mode = call.choice<Brush::Mode>("mode"),
              .joint = call.item("joint", Call::Among::joints),
              .value = call.number("weight")};
  call.take("strength", brush.strength);
  call.take("radius", brush.radius);
  call.take("symmetric", brush.symmetric);
  return brush;
}

// Each dab starts on the skin nearest to its place.
void paint_at_places(Call& call) {
  const Scene& scene = call.scene;
  const Cursor cursor = call.cursor();
  Pose pose = playback_at(call.document, scene, cursor).pose_at(cursor.seconds);
  const std::vector<DeformedMesh> posed = deform_all(scene, pose);
  const std::vector<Id> meshes = bound_meshes(call);
  std::vector<SurfaceQuery> surfaces;
  surfaces.reserve(meshes.size());
  for (const Id& mesh : meshes)
    surfaces.emplace_back(TriangleMesh{posed[scene.mesh(mesh)].positions,
                                       scene.rig().meshes[scene.mesh(mesh)].deformer->split().triangles});
  for (const Vec3 place : call.points("places")) {
    const int nearest =
        best_index(count(meshes), [&](int m) { return -surfaces[m].nearest(place).value_or(SurfaceHit()).distance; });
    const std::optional<SurfaceHit> hit = surfaces[nearest].nearest(place);
    if (!hit) throw Error("'{}' has no surface to paint", scene.name_of(meshes[nearest]));
    paint_weights(call.document, scene, meshes[nearest], brush_of(call), posed[scene.mesh(meshes[nearest])],
                  hit->point.triangle, hit->position);
  }
}

}  // namespace

std::vector<Command> skin_commands() {
  using namespace parameter;
  std::vector<Command> table;
  table.push_back(
      {"bind",
       "Skin",
       "Bind",
       "Compute weights for the skeleton that the meshes have",
       {items("meshes", "With none, the creature's").optional().from(Source::meshes),
        toggle("keep_painted", "Leave painted vertices as they are").initially(true)},
       [](Call& call) { bind_meshes(call.document, call.scene, meshes_or_all(call), call.on("keep_painted")); },
       {.is_slow = true,
        .variants = {{"bind",
                      "Bind",
                      {{"keep_painted", true}},
                      "Compute weights for the selected meshes, or all, keeping what was painted"},
                     {"bind_afresh",
                      "Bind afresh",
                      {{"keep_painted", false}},
                      "Compute weights, and forget what was painted"}}}});
  table.push_back(
      {"paint_weights",
       "Skin/More",
       "Paint weights at places",
       "Dabs of the brush, which spread along the surface",
       at_cursor({points("places", "In the world, in this pose"),
                  item("joint", "Whose weight changes").from(Source::lead),
                  choice("mode", "What it does", {"add", "replace", "smooth"}).initially(std::string("add")),
                  number("weight", "To add or to reach; negative adds take away").within(-1, 1).initially(1.0),
                  number("radius", "In metres").within(1e-6, 1e9),
                  number("strength", "Of each dab").within(0, 1).initially(0.5),
                  toggle("symmetric", "Paint the other side too").initially(false),
                  items("meshes", "With none, the creature's").optional().from(Source::meshes)}),
       paint_at_places,
       {.is_slow = true}});
  table.push_back({"flood",
                   "Skin",
                   "Flood",
                   "Apply the brush to every vertex",
                   {item("joint", "Whose weight changes").from(Source::lead),
                    choice("mode", "What it does", {"add", "replace", "smooth"}).initially(std::string("add")),
                    number("weight", "To add or to reach; negative adds take away").within(-1, 1).initially(1.0),
                    items("meshes", "With none, the creature's").optional().from(Source::meshes)},
                   [](Call& call) {
                     for (const Id& mesh : bound_meshes(call))
                       flood_weights(call.document, call.scene, mesh, brush_of(call));
                   },
                   {.is_slow = true}});
  table.push_back({"mirror_weights",
                   "Skin",
                   "Mirror weights",
                   "Copy one side's weights onto the other",
                   {choice("from", "The side that stays", {"left", "right"}),
                    items("meshes", "With none, the creature's").optional().from(Source::meshes)},
                   [](Call& call) {
                     for (const Id& mesh : bound_meshes(call))
                       mirror_weights(call.document, call.scene, mesh,
                                      call.text("from") == "left" ? Side::left : Side::right);
                   },
                   {.is_slow = true,
                    .variants = {{"mirror_left", "Mirror left to right", {{"from", std::string("left")}}},
                                 {"mirror_right", "Mirror right to left", {{"from", std::string("right")}}}}}});
  table.push_back({"prune",
                   "Skin",
                   "Prune",
                   "Remove small weights",
                   {number("below", "The least weight that stays").within(0, 0.5).initially(0.02),
                    items("meshes", "With none, the creature's").optional().from(Source::meshes)},
                   [](Call& call) {
                     for (const Id& mesh : bound_meshes(call))
                       prune_weights(call.document, call.scene, mesh, call.number("below"));
                   },
                   {.is_slow = true}});
  table.push_back({"transfer",
                   "Skin",
                   "Transfer weights",
                   "From the first selected mesh to the last",
                   {item("from", "The mesh that has the weights").from(Source::first),
                    item("to", "The mesh that gets them").from(Source::lead)},
                   [](Call& call) {
                     const Id from = call.item("from", Call::Among::meshes);
                     const Id to = call.item("to", Call::Among::meshes);
                     if (from == to)
                       throw Error("select the mesh that has the weights, and then the one that gets them");
                     transfer_weights(call.document, call.scene, from, to);
                     if (const Id creature = Ownership(call.document.setup).creature_of(from); !creature.empty())
                       give_meshes(call.document, creature, {to});
                   },
                   {.is_slow = true}});
  table.push_back({"load_weights",
                   "Skin",
                   "Load weights",
                   "Matched by joint name, and by position where the mesh differs",
                   {file("file", "Saved weights", "*.pinionweights"),
                    items("meshes", "With none, the creature's").optional().from(Source::meshes)},
                   [](Call& call) {
                     load_weights(call.document, call.scene, call.files.weights(call.text("file")), meshes_or_all(call),
                                  call.notes);
                   }});
  table.push_back({"set_weight",
                   "Skin/More",
                   "Set weight",
                   "One joint's weight on one vertex; the others make room",
                   {item("mesh", "A bound one"), integer("vertex", "From 0").within(0, 1e9),
                    item("joint", "Of its skeleton"), number("weight", "That it gets").within(0, 1)},
                   [](Call& call) {
                     const MeshItem& mesh =
                         authored_mesh(call.document, call.scene, call.item("mesh", Call::Among::meshes));
                     if (call.integer("vertex") >= count(mesh.mesh->positions))
                       throw Error("'{}' has only {} vertices", mesh.name, count(mesh.mesh->positions));
                     set_weight(call.document, call.scene, Id(mesh.id), call.integer("vertex"),
                                call.item("joint", Call::Among::joints), call.number("weight"));
                   }});
  table.push_back(
      {"lock_weights",
       "Skin/More",
       "Lock weights",
       "Painting leaves a locked joint's weights alone",
       {items("joints", "To lock or free").from(Source::joints), toggle("locked", "False frees them").initially(true)},
       [](Call& call) {
         for (const Id& joint : call.items("joints", Call::Among::joints)) {
           for (const MeshItem& mesh : std::vector(call.document.setup.meshes)) {
             if (contains(mesh.skin.joints, joint))
               lock_joint(call.document, call.scene, mesh.id, joint, call.on("locked"));
           }
         }
       }});
  table.push_back({"set_skinning",
                   "Skin/More",
                   "Set skinning method",
                   "Dual quaternions keep volume. FBX carries them; glTF and most engines do not",
                   {choice("method", "How joints are blended", {"linear", "dual_quaternion"}),
                    items("meshes", "With none, the creature's").optional().from(Source::meshes)},
                   [](Call& call) {
                     for (const Id& mesh : bound_meshes(call))
                       find_by_id(call.document.setup.meshes, mesh)->skin.method =
                           call.choice<SkinningMethod>("method");
                   }});
  return table;
}

}  // namespace pinion
