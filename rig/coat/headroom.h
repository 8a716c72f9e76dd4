#pragma once

#include "rig/coat/coat.h"

namespace pinion {

// What lies over a coat in one pose: the other parts of the body, and the feathers of its wings. Each is a cloud of
// small discs, which press the feathers beneath them flat. The pressure changes smoothly as they move.
class Headroom {
 public:
  Headroom(const Coat& coat, const Scene& scene, std::span<const DeformedMesh> meshes);

  // The most radians that a feather may rise from +Z of its frame, whose +Y is out of the skin.
  float steepest(Vec3 root, Quat frame, float length) const;

 private:
  struct Disc {
    Vec3 place;
    Vec3 normal;  // zero for a wing's feather, which presses from either side
  };
  void add_wing_feathers(const Coat& coat, const Scene& scene, std::span<const DeformedMesh> meshes);
  void sort_into_cells(float reach);
  glm::ivec3 cell_of(Vec3 place) const;

  std::vector<Disc> discs_;
  float radius_;
  Box box_;
  float cell_ = 1;
  glm::ivec3 cells_{1};
  std::vector<int> starts_;  // for each cell, into `discs_`
};

}  // namespace pinion
