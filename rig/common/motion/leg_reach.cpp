#include "rig/common/motion/leg_reach.h"

#include "rig/common/anatomy/body.h"

namespace pinion {

std::vector<ReachingLeg> reaching_legs(const Body& body, const SkeletonAtRest& skeleton) {
  std::vector<ReachingLeg> legs;
  for (const Part* part : walking_legs(body)) {
    const int last = count(part->guides) - 1, ankle = ankle_guide(body, *part),
              first = std::min(part->ik_first, ankle - 2);
    if (ankle == last) return {};
    const auto node = [&](int guide) { return skeleton.node(joint_id(body, *part, guide)); };
    const auto at = [&](int guide) {
      return node(guide) < 0 ? part->guides[guide] : origin_of(skeleton.worlds[node(guide)]);
    };
    const auto bulge = [&](int guide) { return flattened(at(guide) - at(first), unit_or(at(ankle) - at(first), -kY)); };
    const int knee = first + 1 + best_index(ankle - first - 1, [&](int i) { return length(bulge(first + 1 + i)); });
    if (node(first) < 0 || node(knee) < 0 || node(ankle) < 0) return {};
    const float span = distance(at(first), at(knee)) + distance(at(knee), at(ankle));
    const Vec3 out = length(bulge(knee)) > 0.06F * span ? bulge(knee) : body.frame.rotation * kZ;
    const Vec3 hinge = unit_or(cross(out, at(ankle) - at(first)), kX);
    const bool has_ball = ankle + 1 < last && node(ankle + 1) >= 0;
    const Vec3 up = body.frame.rotation * kY;
    const Vec3 ball = at(ankle + 1) - (has_ball ? Vec3(0) : up * dot(at(ankle + 1) - body.frame.translation, up));
    legs.push_back({node(first), node(knee), node(ankle), node(has_ball ? ankle + 1 : ankle),
                    conjugate(rotation_of(skeleton.worlds[skeleton.parents[node(knee)]])) * hinge, span,
                    ball - at(ankle)});
  }
  return legs;
}

float shortfall(const ReachingLeg& leg, std::span<const Mat4> worlds, Vec3 target, Vec3 up) {
  const Vec3 hip = origin_of(worlds[leg.hip]), knee = origin_of(worlds[leg.knee]), ankle = origin_of(worlds[leg.ankle]);
  const float reach = std::max(0.998F * (distance(hip, knee) + distance(knee, ankle)), distance(hip, ankle));
  return dot(hip - target, up) -
         std::sqrt(std::max(square(reach) - length_squared(flattened(hip - target, up)), square(0.5F * reach)));
}

void reach_for(const ReachingLeg& leg, std::span<const int> parents, std::span<const Mat4> worlds, Vec3 target,
               Quat foot_rotation, std::span<Transform> locals) {
  const auto above = [&](int node) {
    return parents[node] < 0 ? Quat(1, 0, 0, 0) : rotation_of(worlds[parents[node]]);
  };
  const Vec3 hip = origin_of(worlds[leg.hip]), upper = origin_of(worlds[leg.knee]) - hip,
             lower = origin_of(worlds[leg.ankle]) - origin_of(worlds[leg.knee]);
  const Quat above_hip = above(leg.hip), above_knee = above(leg.knee);
  // A leg that is nearly straight bends about its own hinge.
  const Vec3 hinge = above_knee * leg.hinge,
             axis = unit_or(cross(upper, lower) + hinge * (0.1F * length(upper) * length(lower)), hinge);
  const float a = length(flattened(upper, axis)), b = length(flattened(lower, axis)), across = dot(upper + lower, axis);
  const float cosine =
      (length_squared(target - hip) - square(across) - square(a) - square(b)) / std::max(2 * a * b, 1e-20F);
  const Quat bend = angleAxis(std::acos(std::clamp(cosine, -1.F, 1.F)) - signed_angle(upper, lower, axis), axis);
  const Quat swing = rotation_between(upper + bend * lower, target - hip);
  locals[leg.hip].rotation = normalize(conjugate(above_hip) * swing * above_hip * locals[leg.hip].rotation);
  locals[leg.knee].rotation = normalize(conjugate(above_knee) * bend * above_knee * locals[leg.knee].rotation);
  locals[leg.ankle].rotation = normalize(conjugate(swing * bend * above(leg.ankle)) * foot_rotation);
}

}  // namespace pinion
