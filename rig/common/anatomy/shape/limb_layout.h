#pragma once

#include "rig/common/anatomy/shape/limb.h"

namespace pinion::fitting {

// A pair of limbs, the first on the side that the layout's normal points to; or one limb by itself.
struct LimbSet {
  std::vector<Limb> limbs;
  float mismatch = 0;              // how unlike twins they are, in squared standard deviations
  std::optional<PartKind> marked;  // the role that the artist gave it

  // The mean over its limbs.
  template <class Measure>
  auto mean(Measure measure) const {
    return (std::invoke(measure, limbs.front()) + std::invoke(measure, limbs.back())) / 2.F;
  }
};

// One way to divide a surface into limbs, and the rest: head, trunk and tail.
struct LimbLayout {
  Plane plane;                // between the left and the right, near the trunk
  float asymmetry = 0;        // the plane's `Symmetry::error`
  bool symmetric = false;     // the mesh mirrors itself in the plane
  bool radial = false;        // its limbs are single and stand in a ring, as an octopus's do
  std::vector<LimbSet> sets;  // longest first
  std::vector<int> set_of;    // for each patch; -1 on the rest
};

// The likely layouts. Limbs are paired by their own shape and their distances along the surface, so a pose hardly
// matters: only their bases need mirror each other. Every mark of a limb's role is in a set of each layout.
std::vector<LimbLayout> find_layouts(const BodySurface& body, std::span<const LimbMark> marks);

}  // namespace pinion::fitting
