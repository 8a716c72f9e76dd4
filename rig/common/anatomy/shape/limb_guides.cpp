#include "rig/common/anatomy/shape/limb_guides.h"

#include "rig/common/anatomy/chains.h"

namespace pinion::fitting {
namespace {

constexpr float kFrameReach = 0.1F;         // of the axis, each way
constexpr float kFlareSlope = 0.3F;         // rings that widen faster are leaving the limb, and their centres stray
constexpr float kLeastFreeShare = 0.55F;    // of a limb, which is trusted however it flares
constexpr float kHipAboveCrotch = 0.6F;     // thigh radii
constexpr float kShoulderInside = 0.45F;    // arm radii beyond the armpit, for an arm held out
constexpr float kShoulderAbove = 1.3F;      // and as many more for one that hangs
constexpr float kWidestHip = 0.6F;          // trunk radii from the plane of symmetry
constexpr float kHipBelowAxis = 0.1F;       // of the way to where the leg leaves the trunk
constexpr float kShoulderBelowAxis = 0.3F;  // the same for a foreleg
constexpr float kShoulderAhead = 0.6F;      // leg radii: the point of the shoulder is ahead of the leg
constexpr float kFootReach = 0.12F;         // of a leg: its tip is sought in this much
constexpr float kDeepestKnee = 0.65F;       // leg radii from the centre line
constexpr float kCollarStart = 0.2F;        // of the way from the middle to the shoulder

// The limb where it is clear of the trunk.
struct FreeLimb {
  std::vector<Vec3> line;  // from the base to the tip
  Vec3 inward;             // on from the base
  float radius;            // at the base
};

FreeLimb free_part(const Limb& limb) {
  const Protrusion& protrusion = *limb.protrusion;
  const int last = std::min(static_cast<int>(std::lround(limb.length / protrusion.step)), count(protrusion.rings) - 1);
  const int first = static_cast<int>(kLeastFreeShare * static_cast<float>(last));
  const int base = first + best_index(last - first + 1, [&](int i) {
                     return kFlareSlope * protrusion.step * static_cast<float>(i) - protrusion.rings[first + i].spread;
                   });
  FreeLimb free{centre_line(limb, base)};
  const Path way(free.line);
  free.radius = std::min(protrusion.rings[base].spread, protrusion.rings[base].radius);
  free.inward =
      unit_or(way.at(0) - way.at(std::min(std::max(3 * free.radius, 0.25F * way.length()), way.length())), kY);
  return free;
}

// Where the two limbs' skin meets, on the shortest way between their tips.
Vec3 crotch_of(const BodySurface& body, const LimbSet& set) {
  const PatchField& a = set.limbs.front().protrusion->distances;
  const PatchField& b = set.limbs.back().protrusion->distances;
  return body.position(best_index(body.patch_count(), [&](int p) { return -std::max(a[p], b[p]); }));
}

Vec3 hip_of(const BodySurface& body, const Reading& reading, const LimbSet& set, const FreeLimb& leg, bool is_foreleg) {
  const float share = reading.axis->share_of(set);
  const TrunkFrame trunk = trunk_frame_at(reading, share);
  const Vec3 base = leg.line.front();
  if (reading.plan->upright) {
    const Vec3 inward = normalize(leg.inward + 0.5F * trunk_frame_at(reading, share + 2 * kFrameReach).along);
    const float to_crotch = count(set.limbs) > 1 ? std::max(dot(crotch_of(body, set) - base, inward), 0.F) : 0;
    return base + inward * (to_crotch + kHipAboveCrotch * leg.radius);
  }
  const Vec3 offset = base - trunk.centre;
  const float widest = kWidestHip * reading.axis->radius(share);
  return trunk.centre + trunk.left * std::clamp(dot(offset, trunk.left), -widest, widest) +
         trunk.back * (dot(offset, trunk.back) * (is_foreleg ? kShoulderBelowAxis : kHipBelowAxis)) +
         reading.forward() * (is_foreleg ? kShoulderAhead * leg.radius : 0);
}

Vec3 root_of(const BodySurface& body, const Reading& reading, const LimbSet& set, const FreeLimb& free,
             const PartPlan& plan) {
  const TrunkFrame trunk = trunk_frame_at(reading, reading.axis->share_of(set));
  const Vec3 base = free.line.front();
  const Part& part = plan.piece.part;
  if (plan.piece.inset) {
    const Mat3 axes(reading.left, reading.up, reading.forward());
    return base + axes * (((trunk.centre - base) * axes) * *plan.piece.inset);
  }
  if (part.kind == PartKind::leg && !reading.plan->slender) return hip_of(body, reading, set, free, part.attach > 0);
  if (part.kind == PartKind::arm) {
    const float hanging = std::max(dot(free.inward, trunk.along), 0.F);
    return base + free.inward * (free.radius * (kShoulderInside + kShoulderAbove * hanging)) +
           flattened(unit_or(trunk.centre - base, Vec3(0)), trunk.along) * (free.radius * kShoulderInside * hanging);
  }
  return base + free.inward * std::min(free.radius + body.graph.spacing, distance(base, trunk.centre) / 2);
}

// The front of the sole. The tip that was traced may be any corner of a hoof, or a hind claw.
Vec3 toe_of(const BodySurface& body, const Reading& reading, const Limb& leg, const Path& way) {
  const Vec3 ankle = way.at_share(1 - kFootReach);
  const Vec3 sole = unit_or(way.at_share(1 - kFootReach) - way.at_share(1 - 3 * kFootReach), -reading.up);
  const Vec3 toward = sole + reading.forward();
  const float reach = kFootReach * leg.length + 2 * leg.protrusion->ring_at(kFootReach * leg.length).spread;
  const auto score = [&](int i) {
    const Vec3 place = body.position(leg.patches[i]);
    if (leg.protrusion->distances[leg.patches[i]] > reach) return -kInfinity;
    return dot(place, toward) - std::abs(dot(place - mix(ankle, leg.tip, 0.5F), reading.left)) / 2;
  };
  return body.position(leg.patches[best_index(count(leg.patches), score)]);
}

// A stifle or an elbow lies near the edge of the muscle that it points to, where the centre line hardly shows it. So
// a leg's first joint is moved that way, as far as the template bends it and the leg's own thickness allows.
void bend_as_typical(const Reading& reading, const Limb& leg, const PartPlan& plan, std::span<Vec3> guides) {
  if (count(guides) < 3) return;
  const auto bulge = [&](std::span<const Vec3> joints, Vec3 ahead) {
    return dot(joints[1] - nearest_on_segment(joints[1], joints[0], joints[2]), ahead) /
           std::max(distance(joints[0], joints[2]), 1e-20F);
  };
  const Vec3 ahead = unit_or(cross(guides[2] - guides[0], reading.left), reading.forward());
  const float usual = bulge(plan.typical, kZ);
  const float lacking = std::copysign(1.F, usual) * (usual - bulge(guides, ahead)) * distance(guides[0], guides[2]);
  const float from_tip = std::min(Path(guides.subspan(1)).length(), leg.length);
  guides[1] +=
      ahead * std::copysign(std::clamp(lacking, 0.F, kDeepestKnee * leg.protrusion->ring_at(from_tip).spread), usual);
}

}  // namespace

TrunkFrame trunk_frame_at(const Reading& reading, float share) {
  const BodyAxis& axis = *reading.axis;
  const Vec3 along =
      unit_or(axis.at(saturate(share + kFrameReach)) - axis.at(saturate(share - kFrameReach)), reading.forward());
  const Vec3 back = unit_or(cross(along, reading.left), reading.up);
  return {axis.at(share), along, back, cross(back, along)};
}

std::vector<Vec3> limb_guides(const BodySurface& body, const Reading& reading, const LimbSet& set, const Limb& limb,
                              const PartPlan& plan) {
  const Part& part = plan.piece.part;
  const FreeLimb free = free_part(limb);
  const Vec3 root = root_of(body, reading, set, free, plan);
  std::vector<Vec3> points{root};
  append(points, free.line);
  if (part.kind == PartKind::leg && !reading.plan->slender) points.back() = toe_of(body, reading, limb, Path(points));
  const Path way(points);
  const int first = std::min(part.ik_first, count(plan.typical) - 2);
  std::vector<float> shares = shares_along(std::span(plan.typical).subspan(first));
  if (part.kind == PartKind::tentacle) {
    const int bones = std::max(bones_for(way, body.size / 2, limb.radius), count(shares) - 1);
    shares.resize(bones + 1);
    for (int g = 0; g <= bones; ++g) shares[g] = static_cast<float>(g) / static_cast<float>(bones);
  }
  std::vector<Vec3> guides = guides_along(way, shares);
  if (part.kind == PartKind::leg && !reading.plan->slender && first == 0) bend_as_typical(reading, limb, plan, guides);
  const TrunkFrame trunk = trunk_frame_at(reading, reading.axis->share_of(set));
  const Vec3 middle = root - trunk.left * dot(root - trunk.centre, trunk.left);
  for (int g = first; g > 0; --g)
    guides.insert(guides.begin(), mix(middle, root, kCollarStart * static_cast<float>(g) / static_cast<float>(first)));
  return guides;
}

}  // namespace pinion::fitting
