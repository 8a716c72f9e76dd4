#include "rig/common/anatomy/shape/twins.h"

namespace pinion::fitting {
namespace {

// One standard deviation between true twins, which a pose and the choice of tip set apart.
constexpr float kReachSpread = 0.025F;         // sizes: in their distances to the rest of the surface
constexpr float kReachSpreadByLength = 0.04F;  // and of their own length, added to that
constexpr float kGirthSpread = 0.2F;           // in the logarithm of their rings' radii
constexpr float kSkewSpread = 0.35F;           // radians: of the line between their bases from the plane's normal
constexpr float kOffsetSpread = 0.025F;        // sizes: of the point between their bases from the plane
constexpr float kOffsetSpreadByLever = 0.15F;  // and of that point's distance from the trunk's middle, added to that

constexpr float kWorstTwins = 9;        // squared standard deviations
constexpr float kLeastTwinExit = 0.6F;  // of the lesser prominence
constexpr float kShortestTwins = 2;     // spacings

// The earth mover's distance between the two spreads of area over distance.
float reach_gap(const Protrusion& a, const Protrusion& b) {
  const auto radius = [](const Protrusion& from, int r) { return r < count(from.rings) ? from.rings[r].radius : 0; };
  float lead = 0;
  float moved = 0;
  float total = 0;
  for (int r = 0; r < std::max(count(a.rings), count(b.rings)); ++r) {
    lead += radius(a, r) - radius(b, r);
    moved += std::abs(lead);
    total += radius(a, r);
  }
  return moved / total * a.step;
}

float girth_gap(const Protrusion& a, const Protrusion& b, float length) {
  const int rings = std::min({static_cast<int>(length / a.step) + 1, count(a.rings), count(b.rings)});
  const float noise = a.step / 2;
  float sum = 0;
  for (int r = 0; r < rings; ++r) sum += std::abs(std::log((a.rings[r].radius + noise) / (b.rings[r].radius + noise)));
  return sum / static_cast<float>(rings);
}

}  // namespace

std::vector<Twins> find_twins(const BodySurface& body) {
  std::vector<Twins> found;
  for (int i = 0; i < count(body.protrusions); ++i) {
    for (int j = 0; j < i; ++j) {
      const Protrusion& a = body.protrusions[i];
      const Protrusion& b = body.protrusions[j];
      // Neither limb can reach past the place where their rings meet.
      const float meeting = a.distances[b.tip] / 2 - a.step;
      if (meeting < kShortestTwins * a.step) continue;
      const float least = kLeastTwinExit * std::min(a.prominence, b.prominence);
      const float length = std::min(a.exit(least, meeting), b.exit(least, meeting));
      const float mismatch = square(reach_gap(a, b) / (kReachSpread * body.size + kReachSpreadByLength * length)) +
                             square(girth_gap(a, b, length) / kGirthSpread);
      if (length >= kShortestTwins * a.step && mismatch < kWorstTwins) found.push_back({{&a, &b}, length, mismatch});
    }
  }
  return found;
}

float mirror_mismatch(const BodySurface& body, const Twins& twins, const Plane& plane) {
  const Vec3 across = twins.base(0) - twins.base(1);
  const Vec3 between = mix(twins.base(0), twins.base(1), 0.5F);
  // Thick limbs have vague bases.
  const float vagueness = twins.sides[0]->ring_at(twins.length).spread / 2;
  const float skew =
      std::atan2(length(flattened(across, plane.normal)), std::abs(dot(across, plane.normal)) + vagueness);
  const float slack = kOffsetSpread * body.size + kOffsetSpreadByLever * distance(between, plane.point);
  return square(skew / kSkewSpread) + square(plane.height(between) / slack);
}

}  // namespace pinion::fitting
