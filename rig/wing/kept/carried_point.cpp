#include "rig/wing/kept/carried_point.h"

namespace pinion::kept {

CarriedPoint::CarriedPoint(Vec3 place, const VertexWeights& weights) {
  for (const auto [joint, weight] : used(weights)) terms_.push_back({joint, Vec4(place, 1) * weight});
}

CarriedPoint& CarriedPoint::add(const CarriedPoint& other, float factor) {
  if (factor == 0) return *this;
  for (const Term& term : other.terms_) {
    auto own = std::ranges::find(terms_, term.joint, &Term::joint);
    if (own == terms_.end()) own = terms_.insert(own, {term.joint, Vec4(0)});
    own->weighted += term.weighted * factor;
  }
  return *this;
}

Vec3 CarriedPoint::modelled() const {
  Vec3 sum(0);
  for (const Term& term : terms_) sum += Vec3(term.weighted);
  return sum;
}

Vec3 CarriedPoint::at(const Motions& motions) const {
  Vec3 sum(0);
  for (const Term& term : terms_) sum += Vec3(motions[term.joint] * term.weighted);
  return sum;
}

Vec3 CarriedPoint::turned(Vec3 direction, const Motions& motions) const {
  Vec3 sum(0);
  for (const Term& term : terms_) sum += transform_vector(motions[term.joint], direction) * term.weighted.w;
  return sum;
}

VertexWeights CarriedPoint::weights() const {
  WeightSum sum;
  for (const Term& term : terms_) sum.add(term.joint, term.weighted.w);
  return sum.take();
}

std::vector<int> CarriedPoint::joints() const {
  std::vector<int> all;
  all.reserve(terms_.size());
  for (const Term& term : terms_) all.push_back(term.joint);
  return all;
}

}  // namespace pinion::kept
