#pragma once

#include <cstdint>

#include "core/mesh/mesh.h"

namespace pinion {

// The space that a mesh fills, in voxels. Inside is where nearly every direction meets the surface, so holes,
// flipped normals and overlapping parts do not matter, and a single sheet is one voxel thick.
class Solid {
 public:
  enum class Fill : std::uint8_t { outside, surface, inside };

  // The grid has about `cells` cells, and is symmetric about the middle of the mesh's box.
  Solid(const TriangleMesh& mesh, int cells);

  float cell_size() const { return cell_size_; }
  int cell_count() const { return count(fills_); }
  Fill fill(int cell) const { return fills_[cell]; }
  Fill fill_at(Vec3 place) const { return fills_[cell_at(place)]; }
  // A place beyond the grid gives a cell on its border, which is always outside.
  int cell_at(Vec3 place) const;
  Vec3 centre(int cell) const;
  int step(glm::ivec3 direction) const { return direction.x + size_.x * (direction.y + size_.y * direction.z); }

 private:
  void mark_triangle(Vec3 a, Vec3 b, Vec3 c);
  void mark_inside();

  float cell_size_;
  glm::ivec3 size_;
  Vec3 corner_;
  std::vector<Fill> fills_;
};

// The 26 ways to a neighbouring cell.
const std::vector<glm::ivec3>& neighbour_directions();

}  // namespace pinion
