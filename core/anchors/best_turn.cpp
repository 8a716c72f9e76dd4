#include "core/anchors/best_turn.h"

#include <Eigen/SVD>

namespace pinion {

Quat best_turn(const Mat3& moments) {
  const Eigen::JacobiSVD<Eigen::Matrix3f> parts(Eigen::Map<const Eigen::Matrix3f>(&moments[0].x),
                                                Eigen::ComputeFullU | Eigen::ComputeFullV);
  Mat3 u, v;
  Eigen::Map<Eigen::Matrix3f>(&u[0].x) = parts.matrixU();
  Eigen::Map<Eigen::Matrix3f>(&v[0].x) = parts.matrixV();
  if (determinant(u) * determinant(v) < 0) u[2] = -u[2];
  return normalize(quat_cast(u * transpose(v)));
}

}  // namespace pinion
