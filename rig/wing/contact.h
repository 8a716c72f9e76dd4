#pragma once

#include "rig/wing/blade.h"
#include "rig/wing/least_push.h"

// How far one feather must rise to clear another.
namespace pinion {

inline constexpr int kGridPoints = 15;

// Points in one feather's frame: X across, Y up and Z along its chord.
struct alignas(32) LanePoints {
  Lanes x, y, z;
};

// The height of a feather's surface, `x` from its shaft and at a `fraction` of its length.
inline float vane_height(float arch, float camber, float x, float fraction) {
  return arch * fraction * (1 - fraction) - camber * x * x;
}

// A posed feather as a slab about a curved rectangle.
struct Slab {
  explicit Slab(const Blade& blade);
  float height(float x, float fraction) const { return vane_height(arch, form.camber, x, fraction); }
  float middle_x() const { return (form.x_high + form.x_low) / 2; }
  float half_width() const { return (form.x_high - form.x_low) / 2; }
  // Five rows of three; the last lane repeats one.
  LanePoints grid() const;

  BladeForm form;
  Vec3 quill;
  Mat3 axes;
  float length;
  float arch;
  float curve;  // the shaft falls by curve · z² from its middle
  Vec3 middle;
};

// All are lengths.
struct ContactRules {
  float gap;
  float reach;    // beyond a feather's edge, over which its push fades, so that another slides on and off smoothly
  float highest;  // of any push
};

// Eight slabs that were laid one after another, a lane each. Most are near the same feathers, or none is.
struct SlabGroup {
  static constexpr int kSize = 8;
  using Each = std::array<float, kSize>;
  struct alignas(32) Points {
    Each x, y, z;
    Vec3 operator[](int lane) const { return {x[lane], y[lane], z[lane]}; }
  };
  // For each point of an upper feather's grid, and each slab.
  struct alignas(32) Rises {
    std::array<Each, kGridPoints> at;
  };

  void add(const Slab& slab);
  // Quick, and never too low: `lifts` plus the rise of each of the upper's `grid` points, were each slab endless.
  // Slabs that are too far from it to matter, seen from above, ask for minus infinity; false if all are.
  bool bound(const Slab& upper, const LanePoints& grid, const Lanes& lifts, const ContactRules& rules,
             Rises& rises) const;

  Points quill{}, middle{}, across{}, up{}, along{};
  Each length{}, half_width{}, arch{}, curve{}, camber{}, above{};
  int size = 0;
};

// The rises that `upper` needs where the two really overlap, along the long edges of each. `tips` and `rolls` are how
// far ahead of and beside the upper's middle those places are. Nothing is extrapolated, so a stack cannot lever itself
// open.
void find_needs(const Slab& upper, const Slab& lower, const ContactRules& rules, std::span<Needs, 2> needs);

}  // namespace pinion
