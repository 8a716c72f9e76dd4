#include "rig/framework/bake/restructure.h"
#include "rig/framework/bake/targets.h"
#include "rig/framework/document/unscaler.h"

namespace pinion {

namespace {

// Only those that do, in every pose, just what Maya's segment scale compensation does.
void mark_unscalers(BakedScene& baked) {
  std::vector<int> children(baked.nodes.size(), 0);
  for (const BakedScene::Node& node : baked.nodes) {
    if (node.parent >= 0) ++children[node.parent];
  }
  const std::vector<bool> in_use = nodes_in_use(baked);
  for (int n = 0; n < count(children); ++n)
    baked.nodes[n].only_unscales =
        is_unscaler(baked.nodes[n].source) && baked.nodes[n].parent >= 0 && children[n] == 1 && !in_use[n];
  change_poses(baked, [&](int, int, std::vector<Transform>& locals) {
    for (int n = 0; n < count(locals); ++n) {
      const int own = baked.nodes[n].parent;
      if (own < 0 || !baked.nodes[own].only_unscales) continue;
      baked.nodes[own].only_unscales =
          distance(locals[own].scale * locals[baked.nodes[own].parent].scale, Vec3(1)) < 2e-5F &&
          angle_between(locals[own].rotation, Quat(1, 0, 0, 0)) < 1e-5F && length(locals[n].translation) < 1e-7F;
    }
  });
}

}  // namespace

void restore_origin(BakedScene& baked, const Origin& origin) {
  baked.fbx_units_per_metre = 1 / origin.metres_per_unit;
  baked.z_up = origin.z_up;
  for (BakedScene::Clip& clip : baked.clips)
    clip.start_seconds = origin.clip_starts.contains(clip.name) ? origin.clip_starts.at(clip.name) : 0;

  std::map<Id, int> places;
  for (int n = 0; n < count(baked.nodes); ++n) places[baked.nodes[n].source] = n;
  std::map<Id, Mat4> worlds{{"", Mat4(1)}};
  std::map<int, Mat4> into_group;
  for (const Origin::Node& node : origin.nodes) {
    const Mat4 above = worlds.try_emplace(node.parent, 1).first->second;
    worlds[node.id] = above * to_matrix(node.rest);
    const int parent = node.parent.empty() || !places.contains(node.parent) ? -1 : places[node.parent];
    const auto skin = std::ranges::find_if(baked.meshes, [&](const BakedScene::Mesh& mesh) {
      return !node.mesh.empty() && mesh.source == node.mesh && !mesh.joints.empty();
    });
    if (!places.contains(node.id) && skin != baked.meshes.end()) {
      places[node.id] = skin->node;
      worlds[node.id] = Mat4(1);
    }
    // Groups come back, unless they held a mesh or were a joint that has gone.
    if (!places.contains(node.id) && node.mesh.empty() && (parent < 0 || !baked.nodes[parent].joint))
      places[node.id] = add_baked_node(baked, {node.name, parent, node.rest});
    if (!places.contains(node.id)) continue;

    const int own = places[node.id];
    if (baked.nodes[own].source == node.id) baked.nodes[own].own_orient = {node.orient, node.order};
    if (baked.nodes[own].parent < 0 && parent >= 0 && parent != own && baked.nodes[parent].source.empty() &&
        std::ranges::count(baked.meshes, parent, &BakedScene::Mesh::node) == 0) {
      baked.nodes[own].parent = parent;
      into_group[own] = inverse_affine(above);
    }
  }
  change_poses(baked, [&](int, int, std::vector<Transform>& locals) {
    for (const auto& [node, matrix] : into_group) locals[node] = decompose(matrix * to_matrix(locals[node]));
  });
  rearrange(baked);
  mark_unscalers(baked);
}

}  // namespace pinion
