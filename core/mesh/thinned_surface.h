#pragma once

#include "core/mesh/surface_query.h"

namespace pinion {

// Vertices: finer meshes are fitted and bound no better, only more slowly.
inline constexpr int kMostStudiedVertices = 150'000;

// A very fine surface on a part of its own vertices. What was connected stays so, and what was apart stays apart;
// borders, creases and thin rods keep their vertices; and where the modeller spent more detail, there still is more.
class ThinnedSurface {
 public:
  // `fine` is welded. It ends with `most` vertices or fewer, unless its shape needs them.
  ThinnedSurface(const TriangleMesh& fine, int most);

  // For each of the fine mesh's `positions`, the place that stands for it. A loose vertex has no triangle.
  std::vector<SurfacePoint> points_under(std::span<const Vec3> positions) const;

  TriangleMesh mesh;
  std::vector<int> vertex;  // for each fine one: that which took it in
};

}  // namespace pinion
