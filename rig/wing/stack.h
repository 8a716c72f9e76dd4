#pragma once

#include <vector>

#include "rig/wing/blade.h"
#include "rig/wing/trunk.h"

namespace pinion {

// Lays feathers down one after another, each on top of all before it. A feather rises and tips as
// little as it can to clear them: a convex problem whose terms fade with distance, so the result is continuous in the
// pose and needs no earlier frame.
class Stack {
 public:
  // What lies under every feather. The wing is on the +X side.
  struct Ground {
    const Trunk* trunk = nullptr;
    float clearance = 0;
    // Feathers that face outwards stay beyond this x behind `tail_z`, and so off the tail and the other wing.
    float tail_half_width = 0;
    float tail_z = 0;
    float size = 1;     // the length of a typical flight feather
    float firmness = 0;  // at 1 feathers hardly tip, so those that are parallel stay so
    
  };

  // One number for each of the points at which a feather is tested.
  using Lanes = std::array<float, 16>;

  void start(const Ground& ground) { ground_ = ground, laid_.clear(); }
  Blade lay(const Blade& wanted);
  // Something else that later feathers must lie on.
  void add(const Blade& blade) { laid_.emplace_back(blade); }

 private:
  struct Surface {
    explicit Surface(const Blade& blade);
    float height(float x, float share) const { return arch * share * (1 - share) * (1 + skew * (1 - 2 * share)) - form.camber * x * x; }

    BladeForm form;
    Vec3 quill;
    Mat3 axes;
    float length;
    float arch;
    float skew;
    float curve;  // the shaft falls by curve · z² from its middle
    Vec3 middle;
  };
  struct Probes;

  // False if the two are too far apart to matter.
  bool press_on(const Surface& under, const Surface& own, const Probes& probes, Lanes& needs) const;
  void press_on_ground(const Surface& own, const Probes& probes, Lanes& needs) const;

  Ground ground_;
  std::vector<Surface> laid_;
  std::vector<std::pair<const Surface*, Lanes>> near_;
};

}  // namespace pinion
