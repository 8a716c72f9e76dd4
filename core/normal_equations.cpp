#include "core/normal_equations.h"

#include <Eigen/Cholesky>

#include "core/base.h"

namespace pinion {

NormalEquations::NormalEquations(int unknowns)
    : products_(static_cast<std::size_t>(unknowns) * unknowns), sums_(unknowns) {}

void NormalEquations::add(std::span<const float> factors, float wanted, float weight) {
  const int size = count(sums_);
  for (int row = 0; row < size; ++row) {
    const double weighted = static_cast<double>(weight) * factors[row];
    for (int column = 0; column < size; ++column) products_[row * size + column] += weighted * factors[column];
    sums_[row] += weighted * wanted;
  }
}

std::vector<float> NormalEquations::solve() const {
  const int size = count(sums_);
  const Eigen::VectorXd solution = Eigen::Map<const Eigen::MatrixXd>(products_.data(), size, size)
                                       .ldlt()
                                       .solve(Eigen::Map<const Eigen::VectorXd>(sums_.data(), size));
  return {solution.begin(), solution.end()};
}

}  // namespace pinion
