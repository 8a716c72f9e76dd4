#pragma once

#include "core/mesh/surface_query.h"

namespace pinion {

// The centre line, from tip to root, of each connected stretch of a welded surface that is thinner than `thickness`.
// One that is joined to nothing thicker starts at its end nearest to `core`.
std::vector<std::vector<Vec3>> slender_limbs(const SurfaceQuery& surface, float thickness, Vec3 core);

}  // namespace pinion
