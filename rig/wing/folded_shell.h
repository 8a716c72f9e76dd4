#pragma once

#include "rig/wing/trunk.h"

namespace pinion {

// The smooth surface that a folded wing lies on, in wing space: part of a tube, bent along a parabola. It hugs the
// flank and the back, and where the wing is long enough it draws in to meet its twin, like a roof above the tail.
// Its radius is the same throughout, so feathers of one camber nest on it anywhere.
class FoldedShell {
 public:
  struct Place {
    float back = 0;   // metres behind the wing's front
    float angle = 0;  // radians round the tube, outwards from its top
  };
  struct Extent {
    float front_z = 0;
    float tail_z = 0;  // where the tail starts
    float length = 1;
    float feather_width = 0.1F;  // of a primary
    float least_radius = 0;
    float edge_angle = 1.7F;  // radians round the trunk from its top: the wing's lower edge, at the front
    float tip_raise = 0;      // metres by which the tips are lifted from where they would lie
  };

  // `trunk` includes the closed tail.
  FoldedShell(const Trunk& trunk, const Extent& extent);

  const Extent& extent() const { return extent_; }
  float radius() const { return radius_; }
  // `round` goes from the midline of the back (0) down to the wing's lower edge (1).
  Place place(float back, float round) const;
  Vec3 at(Place place) const;
  Vec3 normal_at(Place place) const;

 private:
  class AxisFit;
  Vec2 axis_at(float back) const;
  AxisFit likely_axis(const Trunk& trunk) const;
  void fit(const Trunk& trunk);
  void clear_tail(const Trunk& trunk);

  Extent extent_;
  float radius_ = 1;
  float front_edge_ = 0;        // the angle of the lower edge
  float meets_ = 0;             // 1 if the tips reach the tail, and 0 if they lie on the flank
  float climbed_ = 1;           // metres behind the front, by which the lower edge is as high as at the tips
  std::array<Vec2, 3> axis_{};  // Bézier points, from the front to the tip
};

}  // namespace pinion
