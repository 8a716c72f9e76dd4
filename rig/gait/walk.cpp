#include "rig/gait/walk.h"

#include "rig/gait/body_motion.h"
#include "rig/gait/footfalls.h"
#include "rig/gait/footsteps.h"
#include "rig/gait/swing_clearance.h"

namespace pinion {
namespace {

// A heel rises over the end of its stance: so much of it, or more in a run, and of the swing's time at most.
constexpr float kPushOffStance = 0.36F, kRunningPushOff = 0.6F, kPushOffSwing = 0.7F;
// Of the swing's time: after heel strike, the toes come down in this.
constexpr float kToeFall = 0.22F;
// Of the swing: by then the toes have straightened, and the foot has turned from its push-off to its landing.
constexpr float kToesFree = 0.35F, kFootTurned = 0.72F;
// How much more a leg folds when it is carried through the air, as in a run.
constexpr float kRunningFold = 1.6F;
// Of a foot's turn: the knee follows it only so far, as the hip allows.
constexpr float kKneeFollowing = 0.6F;

// The artist's curve, held to 0 at its start and to `end` at its end.
float tied(const Numbers& curve, float fraction, float end) {
  return sample_evenly(curve, fraction) -
         mix(static_cast<float>(curve.front()), static_cast<float>(curve.back()) - end, fraction);
}

Quat nearly_slerp(Quat a, Quat b, float fraction) {
  return normalize(a * (1 - fraction) + b * (dot(a, b) < 0 ? -fraction : fraction));
}

// The last to have lifted, or the first. A swarm's steps are seldom in a cache, so the search starts where it should
// end.
int step_at(std::span<const Walk::Step> steps, float seconds, int likely) {
  constexpr int kMostTries = 4;
  const int last = count(steps) - 1;
  int step = likely;
  for (int tries = 0; tries < kMostTries; ++tries) {
    if (step < last && steps[step + 1].lift_seconds <= seconds)
      ++step;
    else if (step > 0 && steps[step].lift_seconds > seconds)
      --step;
    else
      return step;
  }
  const std::span later = steps.subspan(1);
  return static_cast<int>(std::ranges::upper_bound(later, seconds, {}, &Walk::Step::lift_seconds) - later.begin());
}

// `next` is null after the last step.
float stance_pitch(const Walk::Step& step, const Walk::Step* next, float seconds) {
  float pitch = 0;
  if (step.strike > 0)
    pitch -= step.strike *
             saturate(1 - (seconds - step.land_seconds) / (kToeFall * (step.land_seconds - step.lift_seconds)));
  if (next == nullptr || next->push_off == 0) return pitch;
  const float window = std::min(
      mix(kPushOffStance, kRunningPushOff, saturate(2 * next->carried)) * (next->lift_seconds - step.land_seconds),
      kPushOffSwing * (next->land_seconds - next->lift_seconds));
  return pitch + next->push_off * square(saturate(1 - (next->lift_seconds - seconds) / std::max(window, 1e-6F)));
}

}  // namespace

BodyMotion blend(const BodyMotion& a, const BodyMotion& b, float fraction) {
  return {mix(a.shift, b.shift, fraction), mix(a.tilt, b.tilt, fraction),     mix(a.spine, b.spine, fraction),
          mix(a.head, b.head, fraction),   mix(a.trail, b.trail, fraction),   mix(a.tail_lift, b.tail_lift, fraction),
          mix(a.arms, b.arms, fraction),   mix(a.elbows, b.elbows, fraction), mix(a.both_arms, b.both_arms, fraction),
          mix(a.tail, b.tail, fraction),   mix(a.neck, b.neck, fraction),     mix(a.shoulders, b.shoulders, fraction)};
}

[[gnu::flatten]] Walk::Frame Walk::frame_at(float seconds) const {
  const float at = std::clamp(seconds * rate, 0.F, static_cast<float>(count(frames) - 1));
  const Frame &a = frames[static_cast<int>(at)], &b = frames[std::min(static_cast<int>(at) + 1, count(frames) - 1)];
  const float fraction = at - std::floor(at);
  return {mix(a.position, b.position, fraction), nearly_slerp(a.rotation, b.rotation, fraction),
          blend(a.body_motion, b.body_motion, fraction), mix(a.pace, b.pace, fraction)};
}

Vec2 swing_shares(const StepCurve& curve, const Walk::Step& step, float fraction) {
  const float skewed = fraction + step.skew * fraction * (1 - fraction);
  return {tied(curve.timing, skewed, 1), std::max(tied(curve.lift, skewed, 0), 0.F)};
}

Vec3 along_swing(const StepCurve& curve, const Walk::Step& from, const Walk::Step& to, float fraction) {
  const Vec2 shares = swing_shares(curve, to, fraction);
  return mix(from.place, to.place, shares.x) + to.rise * shares.y;
}

[[gnu::flatten]] Foot foot_at(const Walker& walker, const Gait& gait, const Walk& walk, int leg, float seconds,
                              const Walk::Frame& frame) {
  const std::vector<Walk::Step>& steps = walk.steps[leg];
  const auto step = steps.begin() + step_at(steps, seconds, walk.likely_step(leg, seconds));
  Foot foot{step->place, step->place, step->rotation, 0, 0};
  if (step != steps.begin() && seconds < step->land_seconds) {
    const float fraction = (seconds - step->lift_seconds) / (step->land_seconds - step->lift_seconds),
                eased = smoothstep(0.F, 1.F, fraction);
    foot.tip = along_swing(gait.curve_of(leg), step[-1], *step, fraction);
    foot.ground = mix(step[-1].place, step->place, eased);
    foot.rotation = nearly_slerp(step[-1].rotation, step->rotation, eased);
    foot.swing = square(std::sin(kPi * std::pow(fraction, 0.8F)));
    foot.pitch = mix(step->push_off, -step->strike, smoothstep(0.F, kFootTurned, fraction));
    foot.footing = 1 - smoothstep(0.F, kToesFree, fraction);
    foot.fold = foot.swing * (1 + kRunningFold * std::min(step->carried, 0.5F));
    if (step->carried > 0) {
      const auto hip = [&](const Walk::Frame& at) { return at.to_world(at.carried(walker, walker.hip_of(leg))); };
      const Vec3 even = mix(hip(walk.frame_at(step->lift_seconds)), hip(walk.frame_at(step->land_seconds)),
                            swing_shares(gait.curve_of(leg), *step, fraction).x);
      foot.tip += (hip(frame) - even) * step->carried;
    }
  } else {
    foot.pitch = stance_pitch(*step, step + 1 == steps.end() ? nullptr : &step[1], seconds);
  }
  const Walker::Leg& own = walker.legs[leg];
  foot.ahead = (frame.to_own(foot.tip).z - own.home.z - own.lead) / gait.at(frame.pace, &Pace::half_stance);
  return foot;
}

LegSolver::Solution solve_leg(const Walker& walker, int leg, Quat body, Vec3 hip, Vec3 ankle, const Foot& foot) {
  const Walker::Leg& own = walker.legs[leg];
  if (!own.sprawled) {
    const float yaw = signed_angle(kZ, conjugate(body) * (foot.rotation * kZ), kY);
    return own.solver.solve(ankle - hip, body * (angleAxis(kKneeFollowing * yaw, kY) * own.knee), foot.fold);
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

Vec3 blade_slide(const Walker& walker, const Walker::Leg& leg, const BodyMotion& body_motion) {
  return kZ * (walker.slides(leg) ? body_motion.shoulders[leg.side == Side::right ? 1 : 0] : 0);
}

Vec3 hip_in_frame(const Walker& walker, int leg, const BodyMotion& body_motion, std::span<const Transform> carried) {
  const Walker::Leg& own = walker.legs[leg];
  return moved_by(carried[own.carrier], own.joints.front().place + blade_slide(walker, own, body_motion));
}

Walk plan_walk(const Walker& walker, const Gait& gait, const Ground& ground, std::span<const Transform> frames,
               const WalkOptions& options) {
  Walk walk{.rate = options.rate, .leaps = {options.leaps.begin(), options.leaps.end()}};
  walk.frames.reserve(frames.size());
  for (const Transform& frame : frames) walk.frames.push_back({frame.translation, frame.rotation});
  if (!gait.clings && !walker.biped()) pitch_with_ground(walker, ground, walk);
  const std::vector<Footfall> falls = time_footfalls(walker, gait, options.cycle_seconds, walk);
  if (plan_steps(walker, gait, ground, falls, options.footprints, walk)) {
    plan_body_motion(walker, gait, ground, walk);
    plan_steps(walker, gait, ground, falls, options.footprints, walk);
  }
  plan_body_motion(walker, gait, ground, walk);
  clear_swings(walker, gait, ground, walk);
  return walk;
}

}  // namespace pinion
