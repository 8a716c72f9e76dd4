#include "rig/swarm/swarm_motion.h"

#include "core/animation/filter.h"
#include "core/parallel.h"
#include "core/prefetch.h"
#include "core/progress.h"
#include "core/random.h"
#include "rig/gait/course.h"
#include "rig/gait/riding.h"
#include "rig/gait/walk_pose.h"
#include "rig/swarm/steering.h"

namespace pinion {
namespace {

// Of the wingbeat's rate, either way, so that a flock never beats in time.
constexpr float kBeatScatter = 0.1F;
// A steered way is smoothed over so many leg lengths or gait cycles, whichever is less: feet cannot follow finer turns.
constexpr float kSmoothedLegs = 0.35F, kSmoothedCycles = 0.6F;
// A flyer's radius in spans, with room for its beat, and its metres a second for the root of its span in metres.
constexpr float kFlyerRadius = 0.55F, kCruisingSpeed = 4;
// Posing a foot reads so many steps, from the one before the likely one.
constexpr int kStepsRead = 4;

class SwarmWalk : public InstanceMotion {
 public:
  struct One {
    Walker walker;
    Gait gait;
    Walk walk;
    int born = 0;
  };
  std::vector<One> members;
  float length = 0;
  Riding riding;

  float seconds() const override { return length; }
  Transform placement(const InstanceSet& /*instances*/, int member, float seconds) const override {
    const One& one = members[member];
    const float own = seconds - static_cast<float>(one.born) / kFlockRate;
    const Walk::Frame frame = riding.carried(one.walker, one.walk.frame_at(own), seconds);
    return shrunk_about(placement_at(one.walker, frame), frame.position, grown(own, one.born));
  }
  void pose(const InstanceSet& instances, int member, float seconds, MemberPose& pose) const override {
    const auto& [walker, gait, walk, born] = members[member];
    const Prototype& prototype = instances.prototype_of(member);
    const float own = std::max(seconds - static_cast<float>(born) / kFlockRate, 0.F);
    // A member's legs and steps have left the caches since its last frame, and can arrive while its trunk is posed.
    for (int leg = 0; leg < count(walk.steps); ++leg) {
      const int first = std::max(walk.likely_step(leg, own) - 1, 0);
      prefetch(&walk.steps[leg][first], std::min(kStepsRead, count(walk.steps[leg]) - first));
    }
    const Walk::Frame planned = walk.frame_at(own), frame = riding.carried(walker, planned, seconds);
    prefetch(walker.legs.data(), count(walker.legs));
    pose_trunk(walker, frame.body_motion, 1, pose.local);
    place_tops(prototype, placement_at(walker, frame), pose.local);
    const auto world_of = [&](int node) {
      Mat4 world(1);
      for (; node >= 0; node = prototype.parents[node]) world = to_matrix(pose.local[node]) * world;
      return world;
    };
    Mat4 parent_world(1);
    Quat parent_rotation(1, 0, 0, 0);
    for (int l = 0, parent = -1; l < count(walker.legs); ++l) {
      const Walker::Leg& leg = walker.legs[l];
      if (std::exchange(parent, leg.parent) != leg.parent) {
        parent_world = world_of(parent);
        parent_rotation = rotation_of(parent_world);
      }
      const Foot foot = riding.carried(walker, foot_at(walker, gait, walk, l, own, planned), seconds);
      const Vec3 hip = transform_point(parent_world, pose.local[leg.joints.front().node].translation);
      const LegRotations rotations = pose_leg(walker, gait, l, foot, parent_rotation, hip);
      for (int i = 0; i < count(leg.joints); ++i) pose.local[leg.joints[i].node].rotation = rotations[i];
    }
    if (const float scale = grown(own, born); scale < 1)
      place_tops(prototype, shrunk_about({}, frame.position, scale), pose.local);
  }
};

class Flying : public InstanceMotion {
 public:
  struct One {
    std::vector<Transform> frames;
    int born = 0;
  };
  std::vector<One> members;
  std::vector<int> clips;  // for each set of variants
  float length = 0;

  float seconds() const override { return length; }
  Transform placement(const InstanceSet& instances, int member, float seconds) const override {
    const auto& [frames, born] = members[member];
    const float own = seconds - static_cast<float>(born) / kFlockRate,
                at = std::clamp(own * kFlockRate, 0.F, static_cast<float>(count(frames) - 1));
    const Transform frame = blend(frames[static_cast<int>(at)],
                                  frames[std::min(static_cast<int>(at) + 1, count(frames) - 1)], at - std::floor(at));
    const Prototype& prototype = instances.prototype_of(member);
    const Quat turn = frame.rotation * conjugate(prototype.body.frame.rotation);
    return shrunk_about({frame.translation - turn * prototype.bounds.centre() * instances.members[member].size, turn},
                        frame.translation, grown(own, born));
  }
  void pose(const InstanceSet& instances, int member, float seconds, MemberPose& pose) const override {
    const Member& own = instances.members[member];
    const Prototype& prototype = instances.prototype_of(member);
    if (const int index = clips[own.variants]; index >= 0) {
      const BakedScene::Clip& clip = prototype.baked.clips[index];
      const float beat = seconds * (1 + kBeatScatter * hashed_signed(own.seed, "beat")) +
                         clip.seconds * hashed_unit(own.seed, "phase");
      play_on_member(prototype, own, clip, clip.seconds > 0 ? std::fmod(beat, clip.seconds) : 0, pose);
    }
    place_tops(prototype, placement(instances, member, seconds), pose.local);
  }
};

SwarmWalk::One walking_member(const InstanceSet& instances, int member, const Settings& settings, float shrunk) {
  const Prototype& prototype = instances.prototype_of(member);
  Member own = instances.members[member];
  const float size = std::exchange(own.size, 1) * shrunk;
  MemberPose pose;
  rest_member(instances.variants_of(member), own, pose);
  update_worlds(prototype, pose);
  SwarmWalk::One one{make_walker(prototype.body,
                                 {prototype.parents, pose.world, [&](const Id& id) { return prototype.node(id); }},
                                 prototype.extents, stance_options(settings, size))};
  // A member's size is in its joints' translations, not in a scale above them.
  one.walker.to_top_parent *= size;
  for (Walker::Leg& leg : one.walker.legs) leg.to_parent *= size;
  one.gait = make_gait(one.walker, settings);
  one.gait.seed = seed_for(own.seed, 1);
  one.gait.speed *= pace_of(own, settings);
  return one;
}

void plan_member(SwarmWalk::One& one, const Trail& trail, const Ground& ground) {
  std::vector<Spot> balls(trail.states.size());
  std::vector<Vec3> headings(trail.states.size());
  std::ranges::transform(trail.states, balls.begin(), &BoidState::ball);
  std::ranges::transform(trail.states, headings.begin(), &BoidState::heading);
  const float width =
      std::min(kSmoothedLegs * one.walker.leg_length / one.gait.speed, kSmoothedCycles * one.gait.natural_period()) *
      kFlockRate;
  const std::vector<Spot> way = smooth_way(one.walker, one.gait, ground, balls, width);
  blur(headings, width);
  const Quat facing = angleAxis(one.gait.facing, kY);
  std::vector<Transform> frames(way.size());
  for (int f = 0; f < count(way); ++f)
    frames[f] = {way[f].position, look_along(flattened(headings[f], way[f].normal), way[f].normal) * facing};
  one.born = trail.born;
  one.walk = plan_walk(one.walker, one.gait, ground, frames, {kFlockRate});
}

SwarmMotion walking_swarm(const Swarm& swarm, const InstanceSet& instances, const Ground& ground,
                          const Riding& riding) {
  const Settings settings(swarm.settings);
  const int size = count(instances.members);
  SwarmMotion motion;
  auto walking = std::make_shared<SwarmWalk>();
  walking->members.resize(size);
  std::vector<Boid> boids(size);
  const auto make_members = [&] {
    parallel_each(size, 16, [&](int m) {
      const SwarmWalk::One& one = walking->members[m] = walking_member(instances, m, settings, motion.shrunk);
      const float reach =
          one.walker.biped() ? 0.5F * one.walker.leg_length : one.walker.radius + 0.5F * one.gait.half_stance();
      // A hopper is now ahead of its steered place and now behind it.
      const float surge = one.gait.surge * one.gait.natural_stride * one.gait.natural_duty() / 2;
      boids[m] = {(reach + surge) * settings.number("swarm.spacing"), one.walker.ball_radius(), one.gait.speed,
                  instances.members[m].seed};
    });
  };
  make_members();
  FlockRules rules = rules_of(swarm, ground, false, 0);
  rules.clings = walking->members.front().gait.clings;
  const std::vector<BoidState> starts = fit_in(boids, ground, rules, motion);
  if (motion.shrunk < 1) make_members();
  std::vector<Trail> trails = trails_of(boids, starts, ground, rules, motion.notes);
  constexpr int kBatch = 256;
  for (int first = 0; first < size; first += kBatch) {
    report_progress(0.5F + 0.5F * static_cast<float>(first) / static_cast<float>(size));
    parallel_each(std::min(kBatch, size - first), 2, [&](int i) {
      plan_member(walking->members[first + i], std::exchange(trails[first + i], {}), ground);
    });
  }
  walking->length = rules.seconds;
  walking->riding = riding;
  motion.motion = walking;
  return motion;
}

// It leans into a turn as far as keeps the pull straight down through its wings.
std::vector<Transform> banked_frames(const Trail& trail) {
  const int size = count(trail.states);
  std::vector<Vec3> places(size), headings(size), pulls(size, Vec3(0));
  for (int f = 0; f < size; ++f) {
    places[f] = trail.states[f].ball.position;
    headings[f] = trail.states[f].heading;
  }
  blur(places, 2, Ends::continued);
  blur(headings, 3);
  for (int f = 1; f < size; ++f)
    pulls[f] = (headings[f] - headings[f - 1]) * (distance(places[f], places[f - 1]) * square(kFlockRate) / 9.81F);
  blur(pulls, 8);
  std::vector<Transform> frames(size);
  for (int f = 0; f < size; ++f)
    frames[f] = {places[f], look_along(headings[f], kY + flattened(pulls[f], kY) / std::max(length(pulls[f]), 1.F))};
  return frames;
}

SwarmMotion flying_swarm(const Swarm& swarm, const InstanceSet& instances, const Ground& ground) {
  const Settings settings(swarm.settings);
  SwarmMotion motion;
  auto flying = std::make_shared<Flying>();
  for (const auto& variants : instances.variant_sets) flying->clips.push_back(flight_clip(*variants->prototype));
  std::vector<Boid> boids;
  boids.reserve(instances.members.size());
  for (const Member& member : instances.members) {
    const Vec3 extent = instances.variant_sets[member.variants]->prototype->bounds.extent() * member.size;
    const float span = std::max({extent.x, extent.y, extent.z}), chosen = settings.number("gait.speed");
    boids.push_back({kFlyerRadius * span * settings.number("swarm.spacing"), 0,
                     (chosen > 0 ? chosen : kCruisingSpeed * std::sqrt(span)) * pace_of(member, settings),
                     member.seed});
  }
  const FlockRules rules = rules_aloft(swarm, ground, boids);
  const std::vector<BoidState> starts = fit_in(boids, ground, rules, motion);
  for (const Trail& trail : trails_of(boids, starts, ground, rules, motion.notes))
    flying->members.push_back({banked_frames(trail), trail.born});
  flying->length = rules.seconds;
  motion.motion = flying;
  return motion;
}

}  // namespace

SwarmMotion steer_swarm(const Swarm& swarm, const InstanceSet& instances, const Ground& ground, const Riding& riding,
                        bool flies) {
  return flies ? flying_swarm(swarm, instances, ground) : walking_swarm(swarm, instances, ground, riding);
}

}  // namespace pinion
