#pragma once

#include "rig/coat/coat.h"
#include "rig/coat/roots.h"

// Fitting one feather to the skin that it lies on. Places and directions are those of the growth surface.
namespace pinion {

// Where a feather grows, and which way it lies.
struct FeatherSite {
  SurfacePoint point;
  Vec3 place;
  Vec3 normal;
  Vec3 way;  // along the skin, of unit length
};

// A width and a length no larger than `size`, at which a feather is no wider than the limb beneath, and reaches neither
// over bare skin nor out of the model's outline. `lift` is in radians.
Vec2 trimmed_size(const GrowthSurface& surface, const CoatLayout& layout, const FeatherSite& site, Vec2 size,
                  float lift);

// The points of the skin that a feather of this length must stay above: the steepest on its way, and the one at its
// tip.
std::array<SurfacePoint, 2> find_probes(const GrowthSurface& surface, const CoatLayout& layout, const FeatherSite& site,
                                        float length);

// How many times its usual arch a feather needs, for its tip to come down to skin that curves away.
float arch_over(const GrowthSurface& surface, const FeatherSite& site, const std::array<SurfacePoint, 2>& probes);

}  // namespace pinion
