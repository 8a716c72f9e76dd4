#pragma once

#include <span>
#include <vector>

namespace pinion {

// Weighted linear least squares with a few unknowns, gathered one equation at a time.
class NormalEquations {
 public:
  explicit NormalEquations(int unknowns);

  // Asks that the unknowns, times `factors`, add up to `wanted`.
  void add(std::span<const float> factors, float wanted, float weight);
  // The equations must determine every unknown.
  std::vector<float> solve() const;

 private:
  std::vector<double> products_;
  std::vector<double> sums_;
};

}  // namespace pinion
