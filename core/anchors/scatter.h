#pragma once

#include "core/mesh/surface_query.h"

namespace pinion {

struct Scattered {
  std::vector<SurfacePoint> points;
  float area = 0;  // of the region
};

// Evenly spread points where `inside` holds: `wanted` of them, or if `spacing` is above 0, one for each square of it.
// The two sides of a thin sheet are covered apart. `inside` is called from many threads.
Scattered scatter(const TriangleMesh& mesh, const std::function<bool(const SurfacePoint&)>& inside, int wanted,
                  float spacing, int seed);

inline constexpr int kMostScattered = 500'000;

}  // namespace pinion
