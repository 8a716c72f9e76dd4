#pragma once

#include "core/mesh/surface_query.h"

namespace pinion {

// How far apart points are to be at a place, as a share of their widest spacing; 0 for none.
// It is called from many threads.
using Spread = std::function<float(const SurfacePoint&)>;

struct Scattered {
  std::vector<SurfacePoint> points;
  float area = 0;  // that the points would cover if all were at their widest spacing
};

// Points with no clumps and no gaps: `wanted` of them, or if `spacing` is above 0, one for each square of it.
// The two sides of a thin sheet are covered apart.
Scattered scatter(const TriangleMesh& mesh, const Spread& spread, int wanted, float spacing, int seed);

struct Ball {
  Vec3 centre;
  float radius;
};
// Fills each ball in turn with points at that spacing, among those that are `there`, and gives the new ones in the
// order of their balls. So a ball changes nothing outside itself, and nothing that came before it.
std::vector<SurfacePoint> scatter_in_balls(const TriangleMesh& mesh, const Spread& spread, float spacing,
                                           std::span<const SurfacePoint> there, std::span<const Ball> balls);

inline constexpr int kMostScattered = 500'000;

}  // namespace pinion
