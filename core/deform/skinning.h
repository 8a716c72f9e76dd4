#pragma once

#include "core/deform/weights.h"

namespace pinion {

enum class SkinningMethod { linear, dual_quaternion };

// A joint's motion as a stretch about its bind position, then a rigid motion held in a dual quaternion
// (Kavan et al. 2008, "Geometric skinning with approximate dual quaternion blending").
struct DualJoint {
  Quat real;
  Quat dual;
  Mat4 stretch;
};

// What each of a skin's joints does to the mesh in one pose.
struct Palette {
  SkinningMethod method = SkinningMethod::linear;
  std::vector<Mat4> matrices;
  std::vector<DualJoint> duals;  // for that method only
  bool stretched = false;

  // `joints` index `world`.
  void set(SkinningMethod skinning, std::span<const Mat4> world, std::span<const int> joints,
           std::span<const Mat4> inverse_binds);
};

// The plain reference: the matrix that takes one vertex from the bind pose to the world.
Mat4 skinning_matrix(const Palette& palette, const VertexWeights& weights);

}  // namespace pinion
