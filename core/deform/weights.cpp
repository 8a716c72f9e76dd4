#include "core/deform/weights.h"

namespace pinion {

float weight_of(const VertexWeights& weights, int joint) {
  for (const Influence& influence : weights) {
    if (influence.joint == joint) return influence.weight;
  }
  return 0;
}

void WeightSum::add(int joint, float weight) {
  if (!(weight > 0 && weight < kInfinity)) return;
  for (Influence& influence : influences_) {
    if (influence.joint == joint) {
      influence.weight += weight;
      return;
    }
  }
  influences_.push_back({joint, weight});
}

void WeightSum::add(const VertexWeights& weights, float share) {
  for (const Influence& influence : used(weights)) add(influence.joint, influence.weight * share);
}

VertexWeights WeightSum::take(int limit, bool fade) {
  std::ranges::sort(influences_, [](const Influence& a, const Influence& b) {
    return a.weight != b.weight ? a.weight > b.weight : a.joint < b.joint;
  });
  const int kept = std::min(limit, count(influences_));
  // Where all are nearly equal there would be nothing left, so the fade is capped.
  const float cut =
      fade && kept < count(influences_) ? std::min(influences_[kept].weight, 0.8F * influences_[0].weight) : 0;
  float total = 0;
  for (int i = 0; i < kept; ++i) total += influences_[i].weight - cut;
  VertexWeights weights{};
  for (int i = 0; i < kept && influences_[i].weight > cut; ++i) {
    weights[i] = {influences_[i].joint, (influences_[i].weight - cut) / total};
  }
  influences_.clear();
  return weights;
}

int most_influences(const Weights& weights) {
  int most = 0;
  for (const VertexWeights& vertex : weights) most = std::max(most, count(used(vertex)));
  return most;
}

Weights limited(const Weights& weights, int limit) {
  Weights result = weights;
  WeightSum sum;
  for (VertexWeights& vertex : result) {
    if (count(used(vertex)) <= limit) continue;
    sum.add(vertex, 1);
    vertex = sum.take(limit, true);
  }
  return result;
}

}  // namespace pinion
