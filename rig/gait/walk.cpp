#include "rig/gait/walk.h"

#include "rig/gait/body_motion.h"
#include "rig/gait/footsteps.h"

namespace pinion {
namespace {

// Degrees that a sole with toes, or a paw, rolls at push-off and curls in the air, and that toes rise at heel strike.
constexpr float kSolePushOff = 42.F, kPawPushOff = 38.F, kHeelStrike = 16.F, kSoleCurl = 10.F, kPawCurl = 55.F;
// In leg lengths: a foot that is lifted less curls less, or it would scrape the ground.
constexpr float kFullCurlLift = 0.07F;
// Of a foot's turn: the knee follows it only so far, as the hip allows.
constexpr float kKneeFollowing = 0.6F;

// The artist's curve, held to 0 at its start and to `end` at its end.
float tied(const Numbers& curve, float fraction, float end) {
  return sample_evenly(curve, fraction) -
         mix(static_cast<float>(curve.front()), static_cast<float>(curve.back()) - end, fraction);
}

BodyMotion between(const BodyMotion& a, const BodyMotion& b, float fraction) {
  return {mix(a.shift, b.shift, fraction), mix(a.tilt, b.tilt, fraction),    mix(a.spine, b.spine, fraction),
          mix(a.head, b.head, fraction),   mix(a.trail, b.trail, fraction),  mix(a.tail_lift, b.tail_lift, fraction),
          mix(a.arms, b.arms, fraction),   mix(a.elbows, b.elbows, fraction)};
}

Quat nearly_slerp(Quat a, Quat b, float fraction) {
  return normalize(a * (1 - fraction) + b * (dot(a, b) < 0 ? -fraction : fraction));
}

}  // namespace

Walk::Frame Walk::frame_at(float seconds) const {
  const float at = std::clamp(seconds * rate, 0.F, static_cast<float>(count(frames) - 1));
  const Frame &a = frames[static_cast<int>(at)], &b = frames[std::min(static_cast<int>(at) + 1, count(frames) - 1)];
  const float fraction = at - std::floor(at);
  return {mix(a.position, b.position, fraction), nearly_slerp(a.rotation, b.rotation, fraction),
          between(a.body_motion, b.body_motion, fraction)};
}

Vec3 along_swing(const Gait& gait, const Walk::Step& from, const Walk::Step& to, float fraction) {
  const float skewed = fraction + to.skew * fraction * (1 - fraction);
  return mix(from.place, to.place, tied(gait.timing, skewed, 1)) + to.rise * std::max(tied(gait.lift, skewed, 0), 0.F);
}

Foot foot_at(const Walker& walker, const Gait& gait, const Walk& walk, int leg, float seconds,
             const Walk::Frame& frame) {
  const std::vector<Walk::Step>& steps = walk.steps[leg];
  const auto step =
      std::ranges::upper_bound(steps.begin() + 1, steps.end(), seconds, {}, &Walk::Step::lift_seconds) - 1;
  Foot foot{step->place, step->place, step->rotation, 0, 0};
  if (step != steps.begin() && seconds < step->land_seconds) {
    const float fraction = (seconds - step->lift_seconds) / (step->land_seconds - step->lift_seconds),
                eased = smoothstep(0.F, 1.F, fraction);
    foot = {along_swing(gait, step[-1], *step, fraction), mix(step[-1].place, step->place, eased),
            nearly_slerp(step[-1].rotation, step->rotation, eased), square(std::sin(kPi * std::pow(fraction, 0.8F))),
            0};
  }
  const Walker::Leg& own = walker.legs[leg];
  foot.ahead = (frame.to_own(foot.tip).z - own.home.z - own.lead) / gait.half_stance();
  return foot;
}

RolledFoot rolled(const Walker& walker, const Gait& gait, int leg, const Foot& foot) {
  const Walker::Leg& own = walker.legs[leg];
  if (!own.has_foot()) return {foot.tip, foot.rotation, foot.rotation};
  // The roll follows the foot's place in the stride, so it stops with the body and reverses when it backs.
  const float heel_up = radians(own.has_toes() ? kSolePushOff : kPawPushOff) *
                        square(std::clamp((-foot.ahead - 0.2F) / 0.8F, 0.F, 1.15F));
  const float toes_up =
      own.has_toes() && gait.bounce == 0 ? radians(kHeelStrike) * saturate((foot.ahead - 0.66F) / 0.34F) : 0;
  const float curl = radians(own.has_toes() ? kSoleCurl : kPawCurl) * foot.swing *
                     saturate(gait.step_height / (kFullCurlLift * own.length));
  const float roll = heel_up * (1 - foot.swing) - toes_up;
  const Quat whole = foot.rotation * angleAxis(heel_up * foot.swing + curl, kX), rock = angleAxis(roll, kX);
  const Vec3 pivot = roll > 0 ? own.ball : own.heel;
  return {foot.tip + whole * (pivot + rock * (own.ankle - pivot)), whole * rock * own.flat,
          (roll > 0 ? whole : whole * rock) * own.flat};
}

LegSolver::Solution solve_leg(const Walker& walker, int leg, Quat body, Vec3 hip, Vec3 ankle, const Foot& foot) {
  const Walker::Leg& own = walker.legs[leg];
  if (!own.sprawled) {
    const float yaw = signed_angle(kZ, conjugate(body) * (foot.rotation * kZ), kY);
    return own.solver.solve(ankle - hip, body * (angleAxis(kKneeFollowing * yaw, kY) * own.knee), foot.swing);
  }
  // The whole leg swings about the body's up axis and then tips, so its knee stays up.
  const Vec3 home = own.home - moved_by(walker.stance, own.joints.front().place), now = conjugate(body) * (ankle - hip);
  const Vec3 was_out = unit_or(flattened(home, kY), kX), out = unit_or(flattened(now, kY), was_out);
  const Vec3 side = cross(was_out, kY), was_up = cross(side, normalize(home));
  const Vec3 new_side = cross(out, kY), up = cross(new_side, unit_or(now, out));
  return own.solver.solve(ankle - hip, body * (up * dot(own.knee, was_up) + new_side * dot(own.knee, side)));
}

void carry_spine(const Walker& walker, const BodyMotion& body_motion, std::vector<Transform>& carried) {
  const Quat tilt(body_motion.tilt);
  carried.assign(walker.spine.size(),
                 {walker.middle + body_motion.shift + tilt * (walker.stance.translation - walker.middle),
                  tilt * walker.stance.rotation});
  if (body_motion.spine == Vec3(0)) return;
  const Quat each(body_motion.spine / static_cast<float>(std::max(count(carried) - 1, 1)));
  for (int i = 1; i < count(carried); ++i) {
    const Vec3 pivot = walker.spine[i].place;
    carried[i] = {moved_by(carried[i - 1], pivot - each * pivot), carried[i - 1].rotation * each};
  }
}

Walk plan_walk(const Walker& walker, const Gait& gait, const Ground& ground, std::span<const Transform> frames,
               const WalkOptions& options) {
  Walk walk{.rate = options.rate};
  walk.frames.reserve(frames.size());
  for (const Transform& frame : frames) walk.frames.push_back({frame.translation, frame.rotation});
  if (!gait.clings && !walker.biped()) pitch_with_ground(walker, ground, walk);
  if (plan_steps(walker, gait, ground, options, walk)) {
    plan_body_motion(walker, gait, ground, walk);
    plan_steps(walker, gait, ground, options, walk);
  }
  plan_body_motion(walker, gait, ground, walk);
  return walk;
}

}  // namespace pinion
