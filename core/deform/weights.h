#pragma once

#include <array>

#include "core/math.h"

namespace pinion {

inline constexpr int kMaxInfluences = 8;

struct Influence {
  int joint = 0;  // into the skin's own list of joints
  float weight = 0;
  bool operator==(const Influence&) const = default;
};

// Heaviest first (of equals, the lowest joint), summing to one; unused places have weight 0.
using VertexWeights = std::array<Influence, kMaxInfluences>;
using Weights = std::vector<VertexWeights>;

inline std::span<const Influence> used(const VertexWeights& weights) {
  int size = 0;
  while (size < kMaxInfluences && weights[size].weight > 0) ++size;
  return {weights.data(), static_cast<std::size_t>(size)};
}

float weight_of(const VertexWeights& weights, int joint);

// Gathers any number of influences into valid weights.
class WeightSum {
 public:
  // Weights that are not positive numbers are ignored.
  void add(int joint, float weight);
  void add(const VertexWeights& weights, float share);
  bool empty() const { return influences_.empty(); }
  // Keeps the `limit` heaviest and starts afresh. With `fade`, the first weight dropped is taken off all the others,
  // so that an influence reaches zero where another replaces it, and the cut leaves no step in the skin.
  VertexWeights take(int limit = kMaxInfluences, bool fade = false);

 private:
  std::vector<Influence> influences_;
};

int most_influences(const Weights& weights);
Weights limited(const Weights& weights, int limit);

}  // namespace pinion
