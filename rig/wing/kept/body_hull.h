#pragma once

#include "rig/wing/kept/wing_skin.h"

namespace pinion::kept {

// What a wing must stay outside: for each place along the trunk's axis and each way out from it, how far the body
// reaches. Holes and overlapping pieces do not matter to it, and it fills the gaps between the legs, which move.
class BodyHull {
 public:
  BodyHull() = default;
  BodyHull(const WingSkeleton& skeleton, const WingSkin& skin);

  // How far the point is outside, along `outward`; negative if it is inside.
  float height(Vec3 point) const;
  static Vec3 outward(Vec3 point) { return unit_or({std::abs(point.x), point.y, 0}, kY); }

 private:
  static constexpr int kRings = 128;
  static constexpr int kSpokes = 37;  // from the belly to the back, on one side
  Vec2 cell_of(Vec3 point) const;     // its ring and its spoke
  void add(Vec3 point);
  void limit_slopes();

  std::vector<std::array<float, kSpokes>> radii_;
  float rear_ = 0;
  float step_ = 1;
};

}  // namespace pinion::kept
