#include "rig/common/instances/own_rig.h"

#include "rig/common/anatomy/body.h"
#include "rig/common/instances/bake_members.h"
#include "rig/common/instances/clip_player.h"
#include "rig/framework/authoring/key_edits.h"
#include "rig/framework/document/creatures.h"
#include "rig/framework/scene/build.h"

namespace pinion {
namespace {

// How each node of the prototype has moved, apart from the member's size.
class JointMoves {
 public:
  JointMoves(const Prototype& prototype, const BakedScene& own, float size)
      : prototype_(prototype), worlds_(own.worlds()), size_(size) {}

  Vec3 of(const Id& id, Vec3 otherwise) const {
    const int node = prototype_.node(id);
    return node < 0 ? otherwise : origin_of(worlds_[node]) - origin_of(prototype_.rest_worlds[node]) * size_;
  }

 private:
  const Prototype& prototype_;
  std::vector<Mat4> worlds_;
  float size_;
};

void reshape_skeleton(Document& alone, const JointMoves& moves, float size) {
  const auto before = build(alone);
  std::map<Id, Vec3> moved;
  std::vector<Node> nodes = parents_first(*alone.setup.nodes);
  for (Node& node : nodes) {
    const Vec3 above = moved.contains(node.parent) ? moved[node.parent] : Vec3(0),
               own = moved[node.id] = moves.of(node.id, above);
    const Mat4 into_parent =
        node.parent.empty() ? Mat4(1) : inverse_affine(before->rest_worlds[before->node(node.parent)]);
    node.rest.translation = node.rest.translation * size + transform_vector(into_parent, own - above);
  }
  alone.setup.nodes = std::move(nodes);
  for (Feature& feature : alone.setup.features) {
    feature.resize(size);
    auto* body = dynamic_cast<Body*>(&feature);
    if (body == nullptr) continue;
    for (Part& part : body->parts) {
      Vec3 move(0);
      for (int g = 0; g < count(part.guides); ++g) {
        move = moves.of(joint_id(*body, part, g), move);
        part.guides[g] += move;
      }
    }
  }
}

void reshape_mesh(MeshItem& item, const BakedScene::Mesh& base, const BakedScene::Mesh& own, float size) {
  const std::vector<Vec3>&from = base.deformer->mesh().positions, &to = own.deformer->mesh().positions;
  if (count(from) != count(item.mesh->positions))
    throw Error("a member with less detail cannot get its own rig; set export.detail to 1");
  item.materials = own.materials;
  if (item.mesh->corner_uvs.empty() && item.mesh->corner_vertices == own.deformer->mesh().corner_vertices)
    item.mesh.edit().corner_uvs = own.deformer->mesh().corner_uvs;
  // A rigid mesh on a joint was moved into the world when it was baked, so it only grows.
  const bool was_moved = item.skin.empty() && !base.joints.empty();
  std::vector<Vec3>& positions = item.mesh.edit().positions;
  for (int v = 0; v < count(positions); ++v)
    positions[v] = positions[v] * size + (was_moved ? Vec3(0) : to[v] - from[v] * size);
  if (!item.skin.inverse_binds.empty()) item.skin.inverse_binds = own.inverse_binds;
  for (int m = 0; m < count(item.morphs) && !was_moved; ++m) item.morphs[m].targets = own.deformer->morphs()[m];
}

}  // namespace

Document member_with_own_rig(const Document& document, const Scene& scene, const InstanceSet& instances, int member) {
  if (instances.left_out[member]) throw Error("member {} has already left", member + 1);
  const Prototype& prototype = instances.prototype_of(member);
  const float size = instances.members[member].size;
  const BakedScene own = member_at_rest(instances, member);
  Document alone = prototype.source;
  alone.setup.features.remove_if(
      [&](const Feature& feature) { return document.setup.features.find(feature.id) == nullptr; });
  std::erase_if(alone.values, [&](const auto& entry) {
    return scene.channel(entry.first) >= 0 && !document.values.contains(entry.first);
  });
  std::erase_if(alone.setup.meshes, [&](const MeshItem& item) {
    return std::ranges::count(prototype.baked.meshes, item.id, &BakedScene::Mesh::source) >
           std::ranges::count(own.meshes, item.id, &BakedScene::Mesh::source);
  });

  reshape_skeleton(alone, JointMoves(prototype, own, size), size);
  for (const BakedScene::Mesh& mesh : own.meshes) {
    if (MeshItem* item = find_by_id(alone.setup.meshes, mesh.source))
      reshape_mesh(*item, *std::ranges::find(prototype.baked.meshes, mesh.source, &BakedScene::Mesh::source), mesh,
                   size);
  }
  const float stride =
      instances.players.empty()
          ? size
          : instances.players[instances.members[member].variants]->stride_of(instances.members[member]);
  for (Clip& clip : alone.clips) scale_travel(clip, stride);
  if (alone.setup.features.find(prototype.body.id) != nullptr)
    alone.setup.features.edit(prototype.body.id).name = instances.name_of(member);
  alone.setup.creatures.clear();
  for (Clip& clip : alone.clips) clip.creature.clear();
  const Id creature = add_creature(alone, instances.name_of(member), subject_meshes(alone, "")).id;
  for (Clip& clip : alone.clips) clip.creature = creature;
  return alone;
}

}  // namespace pinion
