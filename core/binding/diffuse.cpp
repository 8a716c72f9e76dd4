#include <Eigen/SparseCholesky>

#include "core/binding/surface_graph.h"
#include "core/parallel.h"

namespace pinion {

Weights diffuse(const SurfaceGraph& graph, std::span<const Claim> claims, int joint_count) {
  constexpr float kNegligible = 0.004F;
  const int size = count(claims);
  Eigen::VectorXd holds(size);
  std::vector<Eigen::Triplet<double>> entries;
  std::vector<std::vector<Influence>> claimed(joint_count), spread(joint_count);  // here `joint` holds a point
  for (int v = 0; v < size; ++v) {
    holds[v] = std::max<double>(graph.areas[v] * claims[v].firmness, 1e-9);
    entries.emplace_back(v, v, holds[v]);
    for (const auto& [joint, weight] : used(claims[v].weights)) claimed[joint].push_back({v, weight});
  }
  for (const auto& [a, b, conductance] : graph.links) {
    entries.emplace_back(a, a, conductance);
    entries.emplace_back(b, b, conductance);
    entries.emplace_back(std::max(a, b), std::min(a, b), -conductance);
  }
  Eigen::SparseMatrix<double> system(size, size);
  system.setFromTriplets(entries.begin(), entries.end());
  const Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> solver(system);

  parallel_each(joint_count, 1, [&](int joint) {
    if (claimed[joint].empty()) return;
    Eigen::VectorXd sources = Eigen::VectorXd::Zero(size);
    for (const auto& [v, weight] : claimed[joint]) sources[v] = holds[v] * weight;
    const Eigen::VectorXd solved = solver.solve(sources);
    for (int v = 0; v < size; ++v) {
      if (solved[v] > kNegligible) spread[joint].push_back({v, static_cast<float>(solved[v]) - kNegligible});
    }
  });

  std::vector<WeightSum> sums(size);
  for (int joint = 0; joint < joint_count; ++joint) {
    for (const auto& [v, weight] : spread[joint]) sums[v].add(joint, weight);
  }
  Weights weights(size);
  for (int v = 0; v < size; ++v) weights[v] = sums[v].empty() ? claims[v].weights : sums[v].take(kMaxInfluences, true);
  return weights;
}

}  // namespace pinion
