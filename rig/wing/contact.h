#pragma once

#include "rig/wing/blade.h"
#include "rig/wing/least_push.h"

// How far one feather must rise to clear another.
namespace pinion {

// Points in one feather's frame: X across, Y up and Z along its chord.
struct LanePoints {
  Lanes x, y, z;
};

// A posed feather as a slab about a curved rectangle.
struct Slab {
  explicit Slab(const Blade& blade);
  float height(float x, float fraction) const {
    return arch * fraction * (1 - fraction) * (1 + skew * (1 - 2 * fraction)) - form.camber * x * x;
  }
  float middle_x() const { return (form.x_high + form.x_low) / 2; }
  float half_width() const { return (form.x_high - form.x_low) / 2; }
  // Five rows of three; the last lane repeats one.
  LanePoints grid() const;

  BladeForm form;
  Vec3 quill;
  Mat3 axes;
  float length;
  float arch;
  float skew;
  float curve;  // the shaft falls by curve · z² from its middle
  Vec3 middle;
};

// All are lengths.
struct ContactRules {
  float gap;
  float reach;    // beyond a feather's edge, over which its push fades, so that another slides on and off smoothly
  float highest;  // of any push
};

// Both slabs must outlive it.
class Contact {
 public:
  // Whether they are near enough, seen from above, to matter.
  static bool possible(const Slab& upper, const Slab& lower, float reach);
  Contact(const Slab& upper, const Slab& lower, const ContactRules& rules);

  // Quick, and never too low: the rise of each of the upper's `grid` points, were the lower surface endless.
  Lanes bound(const LanePoints& grid) const;
  // The rises where the two really overlap, along the long edges of each. `tips` and `rolls` are how far ahead of and
  // beside the upper's middle those places are. Nothing is extrapolated, so a stack cannot lever itself open.
  std::array<Needs, 2> exact() const;

 private:
  const Slab& upper_;
  const Slab& lower_;
  const ContactRules& rules_;
  Mat3 to_lower_;
  Vec3 origin_;  // the upper's quill, in the lower's frame
  float margin_;

  float facing_;
  float unrelated_;
};

}  // namespace pinion
