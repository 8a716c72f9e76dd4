#pragma once

#include <array>
#include <numeric>

#include "core/deform/weights.h"

namespace pinion {

inline constexpr int kMostBlended = 4;
// For each pair of joints, the dot product of the errors that following either alone would make, over many poses.
using SharedErrors = std::array<std::array<double, kMostBlended>, kMostBlended>;

// The blend of the joints with the least squared error, and that error. It trades weight between pairs.
inline std::pair<VertexWeights, double> least_error_blend(const SharedErrors& errors, std::span<const int> joints) {
  const int size = count(joints);
  std::array<double, kMostBlended> weights{1};
  const auto slope = [&](int a) { return std::inner_product(weights.begin(), weights.end(), errors[a].begin(), 0.0); };
  constexpr int kMostSweeps = 30;
  constexpr double kSettled = 1e-5;  // of weight traded in a sweep
  double traded = 1;
  for (int sweep = 0; sweep < kMostSweeps && std::exchange(traded, 0) > kSettled; ++sweep) {
    for (int to = 0; to < size; ++to) {
      for (int from = 0; from < size; ++from) {
        const double curvature = errors[from][from] + errors[to][to] - 2 * errors[from][to];
        if (!(curvature > 1e-20)) continue;
        const double amount = std::clamp((slope(from) - slope(to)) / curvature, 0.0, weights[from]);
        weights[from] -= amount;
        weights[to] += amount;
        traded += amount;
      }
    }
  }
  WeightSum sum;
  double error = 0;
  for (int a = 0; a < size; ++a) {
    sum.add(joints[a], static_cast<float>(weights[a]));
    error += weights[a] * slope(a);
  }
  return {sum.take(), error};
}

}  // namespace pinion
