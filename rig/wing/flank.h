#pragma once

#include "rig/wing/wing_anatomy.h"

namespace pinion {

// A bird's trunk without the relief of a folded wing, or any part that stands off it: how far the skin is from the
// trunk's axis, smoothed. It is in the trunk's axes, and symmetric.
class Flank {
 public:
  // With its vertices at `positions`.
  Flank(const WingAnatomy& anatomy, std::span<const Vec3> positions);

  float rear_z() const { return rear_z_; }
  float front_z() const { return rear_z_ + step_ * (kSlices - 1); }
  // `angle` is in radians from the top of the back.
  Vec3 skin(float z, float angle) const;
  float half_width(float z) const { return skin(z, kPi / 2).x; }

  // A hollow for a folded wing, from its wrist back.
  struct Hollow {
    float front_z;
    float length;
    float depth;
  };
  // From 0 on the trunk to 1 on a wing that is plainly apart from it.
  float standing_off(Vec3 place, const Hollow& hollow) const;
  // Where a vertex goes when the flank is smoothed, and what stands off it is put away inside.
  Vec3 smoothed(Vec3 place, const Hollow& hollow) const;
  // The same when the flank only sinks.
  Vec3 pressed(Vec3 place, const Hollow& hollow) const;

 private:
  static constexpr int kSlices = 32, kSpokes = 17;
  using Radii = std::array<std::array<float, kSpokes>, kSlices>;

  Vec3 axis(float z) const;
  // From 1 under the wing to 0 outside it.
  float covered(Vec3 place, const Hollow& hollow) const;
  float radius(float z, float angle) const;

  Trunk midline_;
  float rear_z_ = 0;
  float step_ = 1;
  Radii radii_{};
};

}  // namespace pinion
