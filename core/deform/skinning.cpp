#include "core/deform/skinning.h"

namespace pinion {
namespace {

DualJoint split_motion(const Mat4& matrix, Vec3 pivot) {
  const Quat real = rotation_of(matrix);
  const Vec3 shift = transform_point(matrix, pivot) - real * pivot;
  Mat4 stretch(transpose(mat3_cast(real)) * Mat3(matrix));
  stretch[3] = Vec4(pivot - transform_vector(stretch, pivot), 1);
  return {real, Quat(0, shift / 2.F) * real, stretch};
}

}  // namespace

void Palette::set(SkinningMethod skinning, std::span<const Mat4> world, std::span<const int> joints,
                  std::span<const Mat4> inverse_binds) {
  method = skinning;
  matrices.resize(joints.size());
  for (int j = 0; j < count(joints); ++j) matrices[j] = world[joints[j]] * inverse_binds[j];
  stretched = false;
  if (method == SkinningMethod::linear) return;
  duals.resize(joints.size());
  for (int j = 0; j < count(joints); ++j) {
    duals[j] = split_motion(matrices[j], origin_of(inverse_affine(inverse_binds[j])));
    for (int axis = 0; axis < 3; ++axis) stretched |= distance(duals[j].stretch[axis], Mat4(1)[axis]) > 5e-6F;
  }
}

Mat4 skinning_matrix(const Palette& palette, const VertexWeights& weights) {
  Mat4 sum(0);
  if (palette.method == SkinningMethod::linear) {
    for (const auto& [joint, weight] : used(weights)) sum += palette.matrices[joint] * weight;
    return sum;
  }
  const Quat heaviest = palette.duals[weights[0].joint].real;
  Quat real(0, 0, 0, 0), dual(0, 0, 0, 0);
  for (const auto& [joint, weight] : used(weights)) {
    const DualJoint& motion = palette.duals[joint];
    const float signed_weight = dot(motion.real, heaviest) < 0 ? -weight : weight;
    real += motion.real * signed_weight;
    dual += motion.dual * signed_weight;
    sum += motion.stretch * weight;
  }
  const float size = length(real);
  real /= size;
  dual /= size;
  const Quat shift = dual * conjugate(real) * 2.F;
  return to_matrix({{shift.x, shift.y, shift.z}, real}) * sum;
}

}  // namespace pinion
