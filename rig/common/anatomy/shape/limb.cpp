#include "rig/common/anatomy/shape/limb.h"

namespace pinion::fitting {
namespace {

constexpr float kLeastLoneExit = 0.5F;  // of its prominence, which overstates the limb that outreaches the others

}  // namespace

Limb cut_limb(const BodySurface& body, const Protrusion& protrusion, float length) {
  Limb limb{.protrusion = &protrusion,
            .length = std::max(length, protrusion.step),
            .tip = body.position(protrusion.tip),
            .base = protrusion.ring_at(length).centre};
  const auto holds = [&](int patch) { return limb.holds(patch); };
  for (int p = 0; p < body.patch_count(); ++p) {
    if (limb.holds(p)) {
      limb.patches.push_back(p);
      limb.area += body.graph.patches[p].area;
    } else if (std::ranges::any_of(body.geodesics.neighbours(p), holds)) {
      limb.rim.push_back(p);
    }
  }
  limb.radius = limb.area / (2 * kPi * limb.length);
  // The median over the rings, since hands and toes are flat on limbs that are not.
  std::vector<float> roundness;
  for (int r = 1; r <= std::lround(limb.length / protrusion.step); ++r) {
    const Ring& ring = protrusion.rings[std::min(r, count(protrusion.rings) - 1)];
    roundness.push_back(ring.thickness / std::max(2 * ring.radius, 1e-20F));
  }
  std::ranges::sort(roundness);
  limb.roundness = std::min(roundness[roundness.size() / 2], 1.F);
  return limb;
}

Limb lone_limb(const BodySurface& body, const Protrusion& protrusion) {
  return cut_limb(body, protrusion,
                  protrusion.exit(kLeastLoneExit * protrusion.prominence, protrusion.distances[body.middle]));
}

std::vector<Vec3> centre_line(const Limb& limb, int base) {
  std::vector<Vec3> points;
  for (int ring = std::max(base, 1); ring > 0; --ring) points.push_back(limb.protrusion->rings[ring].centre);
  points.push_back(limb.tip);
  for (int round = 0; round < 2; ++round) {
    const std::vector<Vec3> before = points;
    for (int i = 1; i + 1 < count(points); ++i) points[i] = (before[i - 1] + 2.F * before[i] + before[i + 1]) / 4.F;
  }
  return points;
}

}  // namespace pinion::fitting
