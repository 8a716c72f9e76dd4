#include "rig/framework/scene/largest_mesh.h"

#include "rig/framework/scene/build.h"
#include "rig/framework/scene/rest_shape.h"

namespace pinion {

MeshItem largest_mesh(const Document& model, const std::string& name) {
  const std::vector<MeshItem>& meshes = model.setup.meshes;
  if (meshes.empty()) throw Error("{} has no mesh", name);
  return RestPlacement(meshes[best_index(count(meshes), [&](int m) { return meshes[m].mesh->polygon_count(); })],
                       *build(model))
      .frozen();
}

}  // namespace pinion
