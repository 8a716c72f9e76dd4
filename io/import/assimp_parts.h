#pragma once

#include <assimp/scene.h>

#include "io/files.h"
#include "io/import/raw_scene.h"
#include "io/import/vetting.h"

// The steps from Assimp's scene to a RawScene.
namespace pinion {

struct AssimpFile {
  const aiScene& scene;
  FilePath path;
  bool gltf = false;
  std::vector<Mesh> source_polygons;
  std::map<std::string, int> nodes_by_name;
  Notes& notes;

  int node_named(const std::string& name) const {
    const auto found = nodes_by_name.find(name);
    return found == nodes_by_name.end() ? -1 : found->second;
  }
};

inline Vec3 to_vec3(const aiVector3D& vector) { return {vector.x, vector.y, vector.z}; }
inline Mat4 to_mat4(const aiMatrix4x4& m) {
  return {m.a1, m.b1, m.c1, 0, m.a2, m.b2, m.c2, 0, m.a3, m.b3, m.c3, 0, m.a4, m.b4, m.c4, 1};
}

// Of any format but glTF.
std::vector<Material> read_materials(const AssimpFile& file);
// All of a node's sub-meshes as one mesh, with a material slot for each. If `file_corners` gives the file's own
// number for each corner's vertex, the vertices are put in that order.
RawScene::Mesh read_mesh(const AssimpFile& file, const aiNode& node, const std::vector<Material>& materials,
                         std::span<const int> file_corners);
std::vector<RawScene::Clip> read_clips(const AssimpFile& file);

}  // namespace pinion
