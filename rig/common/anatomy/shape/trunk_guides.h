#pragma once

#include "rig/common/anatomy/shape/limb_guides.h"

namespace pinion::fitting {

// Where the trunk's parts meet, as shares of the axis.
struct Stations {
  float hips = 0;
  float chest = 0;  // where the neck starts
  float head = 0;
  std::optional<Vec3> pelvis;  // between an upright creature's hip joints, which its axis may miss
};

// `limbs` are the parts that have been fitted to the reading's sets, in any order.
Stations find_stations(const Reading& reading, std::span<const Part> limbs);

// Each is the template's part with its guides, and more of them where it is long or bent.
Part fit_spine(const BodySurface& body, const Reading& reading, const Stations& stations, bool is_named);
Part fit_neck(const BodySurface& body, const Reading& reading, const Stations& stations, Vec3 start, bool is_named);
// None if nothing stands out behind the hips, unless the template requires one. A template that `is_named` and has no
// tail gets none.
std::optional<Part> fit_tail(const BodySurface& body, const Reading& reading, const Stations& stations, bool is_named);

}  // namespace pinion::fitting
