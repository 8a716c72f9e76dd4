#pragma once

#include "core/deform/weights.h"

// Wings that keep the artist's mesh. Each is worked out in "wing space": the trunk's axes (+Z towards the head, +Y out
// of the back), mirrored for a right wing, so that +X always runs out along the wing.
namespace pinion::kept {

// For each joint, how it has moved the skin from where that was modelled, in wing space.
using Motions = std::vector<Mat4>;

inline Vec3 skinned(Vec3 place, const VertexWeights& weights, const Motions& motions) {
  Vec3 sum(0);
  for (const auto [joint, weight] : used(weights)) sum += transform_point(motions[joint], place) * weight;
  return sum;
}

inline VertexWeights wholly_on(int joint) { return {Influence{joint, 1}}; }

// A weighted sum of points that joints carry. Unlike a skinned vertex, each joint may carry a different point, so this
// can stay on the straight line between two bones however they turn.
class CarriedPoint {
 public:
  CarriedPoint() = default;
  CarriedPoint(Vec3 place, const VertexWeights& weights);

  CarriedPoint& add(const CarriedPoint& other, float factor);
  bool empty() const { return terms_.empty(); }

  Vec3 modelled() const;
  Vec3 at(const Motions& motions) const;
  // A direction, turned by each of its joints and averaged.
  Vec3 turned(Vec3 direction, const Motions& motions) const;
  VertexWeights weights() const;
  std::vector<int> joints() const;

 private:
  struct Term {
    int joint;
    Vec4 weighted;  // the point times its weight, and the weight
  };
  std::vector<Term> terms_;
};

inline CarriedPoint mixed(const CarriedPoint& from, const CarriedPoint& to, float share) {
  return CarriedPoint().add(from, 1 - share).add(to, share);
}

}  // namespace pinion::kept
