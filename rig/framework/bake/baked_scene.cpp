#include "rig/framework/bake/baked_scene.h"

namespace pinion {

std::vector<Mat4> BakedScene::worlds() const {
  std::vector<Mat4> result;
  result.reserve(nodes.size());
  for (const Node& node : nodes)
    result.push_back((node.parent < 0 ? Mat4(1) : result[node.parent]) * to_matrix(node.local));
  return result;
}

DeformedMesh BakedScene::posed(const Mesh& mesh) const {
  Palette palette;
  if (mesh.joints.empty()) {
    palette.set(SkinningMethod::linear, worlds(), std::array{mesh.node}, std::array{Mat4(1)});
  } else {
    palette.set(mesh.method, worlds(), mesh.joints, mesh.inverse_binds);
  }
  DeformedMesh result;
  mesh.deformer->deform(palette, mesh.target_weights, result);
  return result;
}

}  // namespace pinion
