#pragma once

#include "rig/common/anatomy/shape/body_surface.h"

namespace pinion::fitting {

// A protrusion, cut off where it leaves the trunk.
struct Limb {
  const Protrusion* protrusion = nullptr;
  float length = 0;
  std::vector<int> patches;
  std::vector<int> rim;  // the patches of the trunk that border it
  Vec3 tip{0};
  Vec3 base{0};  // the middle of its last ring
  float area = 0;
  float radius = 0;     // of a tube with its length and area
  float roundness = 0;  // 1 for a tube and 0 for a sheet: its thickness over that tube's

  bool holds(int patch) const { return protrusion->distances[patch] <= length; }
};

Limb cut_limb(const BodySurface& body, const Protrusion& protrusion, float length);
// Cut where it swells into the trunk, for a protrusion with no twin to bound it.
Limb lone_limb(const BodySurface& body, const Protrusion& protrusion);

// The centres of its rings from the ring `base` to the tip, smoothed.
std::vector<Vec3> centre_line(const Limb& limb, int base);

}  // namespace pinion::fitting
