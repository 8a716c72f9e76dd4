#pragma once

#include "rig/coat/coat.h"

namespace pinion {

// Some of a patch's feathers as one mesh.
struct CoatMesh {
  Mesh mesh;
  std::vector<Material> materials;
  std::vector<int> starts;  // each feather's first vertex, and the end of the last
};

// `chosen` are feathers of the patch, and `placed` has all of them.
CoatMesh coat_mesh(const Coat& coat, const Coat::Patch& patch, std::span<const int> chosen,
                   std::span<const Placement> placed);
// The positions alone.
std::vector<Vec3> coat_positions(const Coat& coat, const Coat::Patch& patch, std::span<const int> chosen,
                                 std::span<const Placement> placed);

}  // namespace pinion
