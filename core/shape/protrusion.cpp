#include "core/shape/protrusion.h"

namespace pinion {
namespace {

constexpr float kRingHalfWidth = 1.5F;  // steps: wide enough that every ring is closed
// Growth of radius with distance. It is 0 along a tube, 0.33 on a fin with a 60 degree tip, and 1 on a plane.
constexpr float kSwellingSlope = 0.45F;

// Calls `visit(ring, weight)` for the rings that share a patch at `place`, in steps. The weights add up to 1.
template <class Visit>
void each_sharing_ring(float place, int rings, Visit visit) {
  const int nearest = static_cast<int>(std::lround(place));
  const auto weight = [&](int ring) {
    return std::max(kRingHalfWidth - std::abs(static_cast<float>(ring) - place), 0.F);
  };
  const float total = weight(nearest - 1) + weight(nearest) + weight(nearest + 1);
  for (int ring = std::max(nearest - 1, 0); ring <= std::min(nearest + 1, rings - 1); ++ring)
    visit(ring, weight(ring) / total);
}

}  // namespace

float Protrusion::exit(float least, float most) const {
  const int last = std::min(static_cast<int>(most / step), count(rings) - 1);
  const int first = std::min(static_cast<int>(least / step), last);
  const int best = first + best_index(last - first + 1, [&](int i) {
                     return kSwellingSlope * step * static_cast<float>(i) - rings[first + i].radius;
                   });
  return step * static_cast<float>(best);
}

Protrusion trace_protrusion(const PatchGraph& graph, const Geodesics& geodesics, Peak peak) {
  Protrusion traced{peak.patch, peak.prominence, geodesics.distances(peak.patch), graph.spacing};
  std::vector<Ring>& rings = traced.rings;
  rings.resize(2 + static_cast<int>(std::ranges::max(traced.distances) / traced.step));
  std::vector<float> areas(rings.size(), 0);
  const Vec3 tip = graph.patches[peak.patch].position;
  for (int p = 0; p < count(graph.patches); ++p) {
    const Patch& patch = graph.patches[p];
    each_sharing_ring(traced.distances[p] / traced.step, count(rings), [&](int r, float weight) {
      const float area = weight * patch.area;
      areas[r] += area;
      rings[r].centre += (patch.position - tip) * area;
      rings[r].spread += length_squared(patch.position - tip) * area;
      rings[r].thickness += patch.thickness * area;
    });
  }
  for (int r = 0; r < count(rings); ++r) {
    if (!(areas[r] > 0)) {  // on a bridge between pieces
      rings[r] = r > 0 ? rings[r - 1] : Ring{tip};
      continue;
    }
    const Vec3 offset = rings[r].centre / areas[r];
    rings[r] = {tip + offset, areas[r] / (2 * kPi * traced.step),
                std::sqrt(std::max(rings[r].spread / areas[r] - length_squared(offset), 0.F)),
                rings[r].thickness / areas[r]};
  }
  return traced;
}

}  // namespace pinion
