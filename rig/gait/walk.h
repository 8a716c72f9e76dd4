#pragma once

#include "core/mesh/ground.h"
#include "rig/gait/gait.h"

// A planned walk: where the body is at each moment, and every step. Any moment can be read without the others.
namespace pinion {

// How the body is held in its frame. Angles are about X, Y and Z, in radians.
struct BodyMotion {
  Vec3 shift{0};
  Vec3 tilt{0};  // about the middle of the hips
  Vec3 spine{0};
  Vec3 head{0};
  Vec3 trail{0};  // of tails and feelers
  float tail_lift = 0;
  float arms = 0;  // the left one forwards
  float elbows = 0;
  float both_arms = 0;  // forwards
  Vec2 tail{0};         // its bend up, and to the right
  Vec2 neck{0};         // the pitch of its first joint, and of its last
  Vec2 shoulders{0};    // metres that the left and the right blade slide forwards
};

BodyMotion blend(const BodyMotion& a, const BodyMotion& b, float fraction);

// Shared out over its joints. A longer tail trails farther.
inline Vec3 tail_bend(const Walker::Chain& tail, const BodyMotion& body_motion) {
  return Vec3(body_motion.tail, 0) +
         body_motion.trail * std::min(0.6F * std::sqrt(static_cast<float>(count(tail))), 1.4F);
}

// A time in the air. `height` is how far the arc rises over the straight way.
struct Leap {
  float lift_seconds;
  float land_seconds;
  float height;
};

struct Walk {
  struct Frame {
    Vec3 position;
    Quat rotation;
    BodyMotion body_motion;
    float pace = 0;  // among the gait's

    Vec3 to_world(Vec3 place) const { return position + rotation * place; }
    // Where the body motion takes a point of the standing trunk, in the frame.
    Vec3 carried(const Walker& walker, Vec3 standing) const {
      return walker.middle + body_motion.shift + Quat(body_motion.tilt) * (standing - walker.middle);
    }
    Vec3 to_own(Vec3 place) const { return conjugate(rotation) * (place - position); }
  };
  // A swing, and the stance that follows it. A leg's first step is only where it starts.
  struct Step {
    float lift_seconds;
    float land_seconds;
    Vec3 place;
    Quat rotation;  // of the flat foot
    Vec3 rise{0};   // at the top of the swing
    float skew = 0;
    Vec3 planned;  // where it would land by itself
    bool pinned = false;
    bool leaps = false;
    float carried = 0;   // 0 swings over the ground, and 1 goes with the hip through the air
    float push_off = 0;  // radians that the heel is up as it lifts
    float strike = 0;    // and the toes as it lands
  };

  float rate = 60;  // frames a second
  std::vector<Frame> frames;
  std::vector<std::vector<Step>> steps;  // for each leg
  std::vector<Leap> leaps;

  float seconds() const { return static_cast<float>(count(frames) - 1) / rate; }
  Frame frame_at(float seconds) const;
  // The step of that leg that would be under way if all came evenly, as they nearly do.
  int likely_step(int leg, float at_seconds) const {
    return static_cast<int>(saturate(at_seconds / std::max(seconds(), 1e-6F)) *
                            static_cast<float>(count(steps[leg]) - 1));
  }
};

struct Foot {
  Vec3 tip;
  Vec3 ground;        // under it, as if it slid from print to print
  Quat rotation;      // if it were flat
  float swing;        // 0 on the ground and 1 in the middle of a swing
  float ahead;        // of its place in the stride: -1 as it lifts and 1 as it lands
  float pitch = 0;    // radians that its heel is up, or if below 0 its toes
  float footing = 1;  // 1 while its toes lie on the ground, falling to 0 as it leaves
  float fold = 0;     // for `LegSolver`
};
Foot foot_at(const Walker& walker, const Gait& gait, const Walk& walk, int leg, float seconds,
             const Walk::Frame& frame);
// How much of the way, and how much of its rise, a foot has made.
Vec2 swing_shares(const StepCurve& curve, const Walk::Step& step, float fraction);
// Over the ground, before the hip carries it.
Vec3 along_swing(const StepCurve& curve, const Walk::Step& from, const Walk::Step& to, float fraction);

// The foot as it rolls: where the solver must bring the leg, and the turns from rest of the foot and the toes.
struct RolledFoot {
  Vec3 ankle;
  Quat foot;
  Quat toes;
};
RolledFoot rolled(const Walker& walker, const Gait& gait, int leg, const Foot& foot);
// The same with its heel raised as far as may be, to lengthen the leg.
RolledFoot on_tiptoe(const Walker& walker, const Gait& gait, int leg, Foot foot);
// And raised as far as the leg needs, to reach from `hip`.
RolledFoot reaching(const Walker& walker, const Gait& gait, int leg, const Foot& foot, Vec3 hip);
// `body` is the turn of the trunk from its stance, in the world.
LegSolver::Solution solve_leg(const Walker& walker, int leg, Quat body, Vec3 hip, Vec3 ankle, const Foot& foot);

// From rest into the frame, for what each spine joint carries.
void carry_spine(const Walker& walker, const BodyMotion& body_motion, std::vector<Transform>& carried);
// How far a shoulder blade has slid, in the trunk's axes at rest.
Vec3 blade_slide(const Walker& walker, const Walker::Leg& leg, const BodyMotion& body_motion);
// Where a leg starts in the frame, with the trunk carried so.
Vec3 hip_in_frame(const Walker& walker, int leg, const BodyMotion& body_motion, std::span<const Transform> carried);
inline Vec3 moved_by(const Transform& rigid, Vec3 place) { return rigid.translation + rigid.rotation * place; }

// A footprint that was moved or pinned. It claims the step that would land nearest to `planned`, so it outlives a
// change of speed or path.
struct Footprint {
  Id leg;
  Vec3 planned{0};
  Vec3 place{0};
  bool operator==(const Footprint&) const = default;
};

// Frames a second at which a single creature's walk is planned.
inline constexpr float kPlanRate = 60;

struct WalkOptions {
  float rate = kPlanRate;
  std::span<const Footprint> footprints;
  float cycle_seconds = 0;  // above 0, every cycle takes exactly this long
  std::span<const Leap> leaps;
};

// `frames` are the creature's frame, `rate` times a second.
Walk plan_walk(const Walker& walker, const Gait& gait, const Ground& ground, std::span<const Transform> frames,
               const WalkOptions& options);

}  // namespace pinion
