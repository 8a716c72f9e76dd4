#pragma once

#include "rig/framework/scene/scene.h"

namespace pinion {

// Where a mesh's vertices are in the world when every node is at rest.
class RestPlacement {
 public:
  RestPlacement(const MeshItem& item, const std::function<Mat4(const Id&)>& rest_world);
  RestPlacement(const MeshItem& item, const Assembly& assembly);
  RestPlacement(const MeshItem& item, const Scene& scene);

  Mat4 matrix(int vertex) const;
  Vec3 position(int vertex) const { return transform_point(matrix(vertex), item_->mesh->positions[vertex]); }
  // The mesh with its vertices, normals and morphs moved there, and nothing to carry or skin it.
  MeshItem frozen() const;

 private:
  const MeshItem* item_;
  Palette palette_;  // empty if the vertices are there already
};

// The meshes end to end.
template <class Where>
TriangleMesh rest_surface(const std::vector<MeshItem>& meshes, const Where& where) {
  TriangleMesh surface;
  for (const MeshItem& item : meshes) {
    const RestPlacement placement(item, where);
    std::vector<Vec3> positions(item.mesh->positions.size());
    for (int v = 0; v < count(positions); ++v) positions[v] = placement.position(v);
    surface.add(positions, vertex_triangles(*item.mesh));
  }
  return surface;
}

// From a mesh's own space to the one in which marks on it are kept: where it was bound, or else where it rests.
inline Mat4 to_modelled_space(const MeshItem& item, const Mat4& carrier_at_rest) {
  return item.skin.empty() ? carrier_at_rest : Mat4(1);
}

}  // namespace pinion
