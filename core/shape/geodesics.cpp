#include "core/shape/geodesics.h"

#include <numeric>
#include <queue>

namespace pinion {
namespace {

constexpr int kRemotenessSources = 40;  // each stands for the area around it

}  // namespace

Geodesics::Geodesics(const PatchGraph& graph) : neighbours_(count(graph.patches), graph.links) {
  for (const Patch& patch : graph.patches) {
    positions_.push_back(patch.position);
    areas_.push_back(patch.area);
  }
}

PatchField Geodesics::distances(std::span<const int> sources) const {
  using Arrival = std::pair<float, int>;
  PatchField field(positions_.size(), kInfinity);
  std::priority_queue<Arrival, std::vector<Arrival>, std::greater<>> front;
  for (const int source : sources) {
    field[source] = 0;
    front.emplace(0.F, source);
  }
  while (!front.empty()) {
    const auto [reached, patch] = front.top();
    front.pop();
    if (reached > field[patch]) continue;
    for (const int next : neighbours_.of(patch)) {
      if (field[next] <= reached) continue;
      const float farther = reached + distance(positions_[patch], positions_[next]);
      if (farther >= field[next]) continue;
      field[next] = farther;
      front.emplace(farther, next);
    }
  }
  return field;
}

PatchField Geodesics::remoteness() const {
  // Each source is the patch farthest from the earlier ones, so that they spread evenly.
  std::vector<PatchField> fields;
  PatchField nearest = distances(0);
  std::vector<int> owners(positions_.size(), 0);
  for (int s = 0; s < kRemotenessSources; ++s) {
    const PatchField& field =
        fields.emplace_back(distances(best_index(count(nearest), [&](int p) { return nearest[p]; })));
    for (int p = 0; p < count(field); ++p) {
      if (s > 0 && field[p] >= nearest[p]) continue;
      nearest[p] = field[p];
      owners[p] = s;
    }
  }
  const float total = std::accumulate(areas_.begin(), areas_.end(), 0.F);
  std::vector<float> weights(fields.size(), 0);
  for (int p = 0; p < count(owners); ++p) weights[owners[p]] += areas_[p] / total;
  PatchField mean(positions_.size(), 0);
  for (int s = 0; s < count(fields); ++s) {
    for (int p = 0; p < count(mean); ++p) mean[p] += weights[s] * fields[s][p];
  }
  return mean;
}

std::vector<Peak> Geodesics::peaks(const PatchField& field, float least_prominence) const {
  std::vector<int> order(field.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](int p) { return field[p]; });
  // Groups are of ranks, so each one's leader is its summit.
  std::vector<int> ranks(field.size());
  for (int rank = 0; rank < count(order); ++rank) ranks[order[rank]] = rank;
  Groups hills(count(order));
  std::vector<Peak> found{{order.front(), field[order.front()] - field[order.back()]}};
  for (int rank = 0; rank < count(order); ++rank) {
    for (const int next : neighbours_.of(order[rank])) {
      if (ranks[next] > rank || hills.leader(ranks[next]) == hills.leader(rank)) continue;
      const int lower = order[std::max(hills.leader(ranks[next]), hills.leader(rank))];
      const float prominence = field[lower] - field[order[rank]];
      if (prominence > least_prominence) found.push_back({lower, prominence});
      hills.join(rank, ranks[next]);
    }
  }
  std::ranges::stable_sort(found, std::greater(), &Peak::prominence);
  return found;
}

}  // namespace pinion
