#include "rig/follow/swinging_chains.h"

#include "core/schedule/evaluate.h"
#include "core/schedule/schedule.h"
#include "rig/framework/scene/link_constraints.h"

namespace pinion {
namespace {

constexpr int kSwingSubsteps = 2;
// Of the creature's size. A chain whose top strays farther from its course in one step has been cut to a new place.
constexpr float kCutDistance = 0.25F;
// Each bone follows the one above it, and would whip it ever harder if it did not also pull back (Müller, Kim and
// Chentanez 2012, "Fast simulation of inextensible hair and fur"). The whole of its tension would make it shiver.
constexpr float kPullOnParent = 0.9F;
// The share of a bend past a joint's limit that one substep takes back. A hard stop would crack the chain like a whip.
constexpr float kLimitFirmness = 0.03F;
// Per metre: a wind of 10 m/s pushes as hard as gravity does.
constexpr float kWindDrag = 0.0981F;
// Of the creature's size: how near a root must be to the floor to be on it.
constexpr float kRootOnFloor = 1e-3F;
// Of the same: terrain this near a root is what it stands on, also where a slope crosses the floor's level.
constexpr float kRootOnTerrain = 0.1F;

// What the keys do at one frame, in the world.
struct KeyedChains {
  struct Bone {
    Vec3 origin;
    Vec3 tip;
    Quat rotation;
    Mat3 to_own;  // into the frame of its numbers
  };
  std::vector<Bone> bones;
  std::vector<std::array<Vec3, 2>> colliders;
  float amount = 0;
  bool off_floor = false;
  Vec3 root{0};
  Vec3 up = kY;
};

// A unit `direction`, turned the least way for its dot product with `axis` to be `cosine` or more.
Vec3 within_cone(Vec3 direction, Vec3 axis, float cosine, Vec3 fallback) {
  if (dot(direction, axis) >= cosine) return direction;
  const Vec3 aside = unit_or(flattened(direction, axis), unit_or(flattened(fallback, axis), any_perpendicular(axis)));
  return axis * cosine + aside * std::sqrt(1 - square(cosine));
}

class ChainSwinger {
 public:
  ChainSwinger(const SwingingChains& chains, const SimulatedRun& run)
      : chains_(chains), run_(run), states_(chains.bones.size()), colliders_(chains.colliders.size()) {
    for (int b = 0; b < count(states_); ++b) {
      const auto siblings = std::ranges::count(chains.bones, chains.bones[b].parent, &SwingingChains::Bone::parent);
      states_[b].pull = kPullOnParent / static_cast<float>(siblings);
    }
  }

  SimulatedValues swing() {
    SimulatedValues values(run_.steps.size(), std::vector(3 * states_.size(), 0.F));
    const auto is_on = [&](const SimulatedStep& step) {
      run_.keys.channels_at(run_.seconds_at(step.to), pose_.channels);
      return amount_in(pose_.channels) > 0;
    };
    if (std::ranges::none_of(run_.steps, is_on)) return values;
    schedule_needed_nodes();
    leaves_floor_ = std::ranges::any_of(run_.steps, [&](SimulatedStep step) { return keyed_at(step.to).off_floor; });
    for (int s = 0; s < count(values); ++s) {
      const SimulatedStep step = run_.steps[s];
      const KeyedChains& to = keyed_at(step.to);
      const KeyedChains* from = &keyed_at(step.from);
      const bool sets_off = s == 0 || run_.steps[s - 1].from == run_.steps[s - 1].to;
      if (s > 0 && run_.steps[s - 1].to != step.from) carry(keyed_at(run_.steps[s - 1].to), *from);
      if (!sets_off && is_cut(*from, to)) {
        carry(*from, to);
        from = &to;
      } else {
        find_jolts(*from, to, sets_off);
      }
      find_ground(to);
      for (int substep = 1; substep <= kSwingSubsteps; ++substep)
        advance(*from, to, static_cast<float>(substep) / kSwingSubsteps, run_.seconds_at(step.to));
      record(to, values[s]);
    }
    return values;
  }

 private:
  struct State {
    Sprung<Vec3> mass;  // from its keyed tip
    Vec3 keyed_velocity{0};
    Vec3 jolt{0};    // the keyed tip's acceleration in this step
    float pull = 0;  // the share of its tension that its parent feels
    std::optional<Plane> ground;
    // Where the bone starts, and its turn from the keys, in the world.
    Vec3 keyed_origin{0};
    Vec3 origin{0};
    Quat turn{1, 0, 0, 0};
    Vec3 direction{0};  // or its slide, as it is before the turn of its parent
  };

  float amount_in(std::span<const float> channels) const {
    const float own = chains_.amount_channel < 0 ? 0 : std::max(channels[chains_.amount_channel], 0.F);
    float amount = own;
    for (const auto [channel, times] : chains_.drives)
      amount = mix(amount, (chains_.amount_channel < 0 ? 1 : own) * times, saturate(channels[channel]));
    return amount;
  }

  // Feathers and other creatures are most of a rig, and need no posing here.
  void schedule_needed_nodes() {
    std::vector<int> needed = chains_.nodes;
    for (const SwingingChains::Collider& collider : chains_.colliders) needed.push_back(collider.node);
    if (chains_.root >= 0) needed.push_back(chains_.root);
    steps_ = schedule(run_.keys.scene().rig(), needed);
  }

  const KeyedChains& keyed_at(int frame) {
    const auto [entry, is_new] = keyed_.try_emplace(frame);
    KeyedChains& keyed = entry->second;
    if (!is_new) return keyed;
    const Scene& scene = run_.keys.scene();
    run_.keys.channels_at(run_.seconds_at(frame), pose_.channels);
    evaluate(scene.rig(), scene.instance.identity, pose_.channels, steps_, pose_);
    const Evaluation now{scene.rig(), scene.instance.identity, pose_};
    for (const SwingingChains::Bone& bone : chains_.bones) {
      const Mat4& world = pose_.world[bone.node];
      const Mat4 own_frame = bone.most_slide > 0 ? Mat4(1) : mat4_cast(pose_.local[bone.node].rotation);
      keyed.bones.push_back({origin_of(world), transform_point(world, bone.tip), rotation_of(world),
                             Mat3(inverse_affine(now.parent_world(bone.node) * own_frame))});
    }
    for (const auto& [node, start, end] : chains_.colliders)
      keyed.colliders.push_back({transform_point(pose_.world[node], start), transform_point(pose_.world[node], end)});
    keyed.amount = amount_in(pose_.channels);
    if (chains_.floor && chains_.terrain != nullptr && chains_.root >= 0) {
      const Mat4& root = pose_.world[chains_.root];
      keyed.up = unit_or(Vec3(root[1]), kY);
      keyed.root = origin_of(root);
      keyed.off_floor = std::abs(chains_.floor->height(keyed.root)) > kRootOnFloor * chains_.size;
    }
    return keyed;
  }

  bool is_cut(const KeyedChains& from, const KeyedChains& to) const {
    const Vec3 expected = from.bones[0].tip + states_[0].keyed_velocity * run_.step_seconds;
    return distance(to.bones[0].tip, expected) > kCutDistance * chains_.size;
  }

  // Across a loop's seam or a cut, the chains keep their swing and feel no jolt.
  void carry(const KeyedChains& from, const KeyedChains& to) {
    const Quat turn = to.bones[0].rotation * conjugate(from.bones[0].rotation);
    for (State& state : states_) {
      state.mass = {turn * state.mass.offset, turn * state.mass.velocity};
      state.keyed_velocity = turn * state.keyed_velocity;
      state.jolt = Vec3(0);
    }
  }

  void find_jolts(const KeyedChains& from, const KeyedChains& to, bool sets_off) {
    for (int b = 0; b < count(states_); ++b) {
      const Vec3 velocity = (to.bones[b].tip - from.bones[b].tip) / run_.step_seconds;
      states_[b].jolt = sets_off ? Vec3(0) : (velocity - states_[b].keyed_velocity) / run_.step_seconds;
      states_[b].keyed_velocity = velocity;
    }
  }

  bool is_near_terrain(const KeyedChains& keyed) const {
    const Vec3 reach = keyed.up * (kRootOnTerrain * chains_.size);
    return chains_.terrain->between(keyed.root + reach, keyed.root - reach).has_value();
  }

  void find_ground(const KeyedChains& keyed) {
    if (!chains_.floor) return;
    const bool on_terrain = keyed.off_floor || (leaves_floor_ && is_near_terrain(keyed));
    for (int b = 0; b < count(states_); ++b) {
      const SwingingChains::Bone& bone = chains_.bones[b];
      std::optional<Plane> ground = chains_.floor;
      if (on_terrain) {
        const Vec3 tip = keyed.bones[b].tip + states_[b].mass.offset;
        const Vec3 reach = keyed.up * (2 * distance(keyed.bones[b].origin, keyed.bones[b].tip) + bone.ground_gap);
        const std::optional<Spot> hit = chains_.terrain->between(tip + reach, tip - reach);
        ground = hit ? std::optional(Plane{hit->position, hit->normal}) : std::nullopt;
      }
      // A creature that has gone below its floor is on something else.
      if (!on_terrain && ground->height(keyed.bones[0].origin) < 0) ground.reset();
      states_[b].ground = ground;
    }
  }

  // Gusts come round with the clip, and reach each bone a little after the one above it.
  Vec3 wind_push(float seconds, int bone) const {
    if (chains_.wind == Vec3(0)) return Vec3(0);
    const float clip_seconds = run_.keys.clip().seconds;
    const auto wave = [&](float hertz) {
      const float rounds = std::max(std::round(hertz * clip_seconds), 1.F);
      return std::sin(2 * kPi * rounds * seconds / clip_seconds - 0.5F * static_cast<float>(bone));
    };
    const Vec3 across = cross(chains_.wind, kY);
    const Vec3 air = chains_.wind +
                     chains_.gusts * (chains_.wind * (0.4F * wave(0.4F) + 0.2F * wave(1.7F)) + across * 0.3F * wave(1));
    return kWindDrag * length(air) * air;
  }

  Vec3 clear_of_body(const SwingingChains::Bone& bone, Vec3 tip) const {
    for (int c = 0; c < count(colliders_); ++c) {
      const Vec3 nearest = nearest_on_segment(tip, colliders_[c][0], colliders_[c][1]);
      if (length_squared(tip - nearest) < square(bone.gaps[c]))
        tip = nearest + unit_or(tip - nearest, kY) * bone.gaps[c];
    }
    return tip;
  }

  // Where a bone that starts at `state.origin` may point, nearest to its mass. `carried` is where it would point if it
  // did not swing, at its length.
  Vec3 allowed_direction(const SwingingChains::Bone& bone, const State& state, Vec3 carried, Vec3 mass) const {
    const float reach = length(carried);
    const Vec3 keyed = unit_or(carried, kZ);
    Vec3 direction = unit_or(mass - state.origin, keyed);
    direction =
        unit_or(mix(direction, within_cone(direction, keyed, std::cos(bone.most_bend), kY), kLimitFirmness), keyed);
    direction = unit_or(clear_of_body(bone, state.origin + direction * reach) - state.origin, direction);
    if (!state.ground || reach == 0) return direction;
    const float least_rise = (bone.ground_gap - state.ground->height(state.origin)) / reach;
    return within_cone(direction, state.ground->normal, std::clamp(least_rise, -1.F, 0.9F), keyed);
  }

  void advance(const KeyedChains& from, const KeyedChains& to, float share, float clip_seconds) {
    const float seconds = run_.step_seconds / kSwingSubsteps;
    for (int c = 0; c < count(colliders_); ++c) {
      for (const int end : {0, 1}) colliders_[c][end] = mix(from.colliders[c][end], to.colliders[c][end], share);
    }
    for (int b = 0; b < count(states_); ++b) {
      const SwingingChains::Bone& bone = chains_.bones[b];
      State& state = states_[b];
      // Above 1, the amount is more inertia; below, it fades the result.
      const Vec3 push = wind_push(clip_seconds, b) - kY * chains_.gravity - state.jolt * std::max(to.amount, 1.F);
      bone.spring.step(state.mass, push, seconds);

      const Vec3 keyed_tip = mix(from.bones[b].tip, to.bones[b].tip, share);
      state.keyed_origin = mix(from.bones[b].origin, to.bones[b].origin, share);
      state.origin = state.keyed_origin;
      state.turn = Quat(1, 0, 0, 0);
      if (bone.parent >= 0) {
        const State& above = states_[bone.parent];
        state.origin = above.origin + above.turn * (state.keyed_origin - above.keyed_origin);
        state.turn = above.turn;
      }
      const Vec3 carried = state.turn * (keyed_tip - state.keyed_origin);
      Vec3 offset = state.mass.offset;
      if (bone.most_slide > 0) {
        offset *= bone.most_slide / std::max(length(offset), bone.most_slide);
        state.direction = conjugate(state.turn) * offset;
      } else {
        const Vec3 direction = allowed_direction(bone, state, carried, keyed_tip + offset);
        const float stretch = distance(keyed_tip + offset, state.origin) - length(carried);
        if (bone.parent >= 0) states_[bone.parent].mass.velocity += direction * (state.pull * stretch / seconds);
        offset = state.origin - keyed_tip + direction * length(carried);
        state.direction = conjugate(state.turn) * direction;
        state.turn = normalize(rotation_between(carried, direction) * state.turn);
      }
      state.mass = {offset, state.mass.velocity + (offset - state.mass.offset) / seconds};
    }
  }

  void record(const KeyedChains& keyed, std::vector<float>& values) const {
    for (int b = 0; b < count(states_); ++b) {
      const KeyedChains::Bone& bone = keyed.bones[b];
      Vec3 own = bone.to_own * states_[b].direction;
      if (chains_.bones[b].most_slide == 0) {
        const Quat turn = rotation_between(bone.to_own * (bone.tip - bone.origin), own);
        own = Vec3(turn.x, turn.y, turn.z) * (turn.w < 0 ? -1.F : 1.F);
      }
      for (int axis = 0; axis < 3 && is_finite(own); ++axis) values[3 * b + axis] = own[axis] * saturate(keyed.amount);
    }
  }

  const SwingingChains& chains_;
  const SimulatedRun& run_;
  std::vector<Step> steps_;
  Pose pose_;
  std::map<int, KeyedChains> keyed_;  // by frame, since a run-up may go round a loop many times
  bool leaves_floor_ = false;         // as a cycle in place does not, whatever terrain is near
  std::vector<State> states_;
  std::vector<std::array<Vec3, 2>> colliders_;
};

struct SwingJoint : Operation {
  int node = -1;
  int first_channel = -1;
  bool slides = false;

  Dependencies dependencies(const Rig& /*rig*/) const override {
    return {.reads_channels = {first_channel, first_channel + 1, first_channel + 2}, .writes_locals = {node}};
  }
  void run(const Evaluation& now) const override {
    const float* values = &now.pose.channels[first_channel];
    const Vec3 swing(values[0], values[1], values[2]);
    if (swing == Vec3(0)) return;
    Transform& local = now.pose.local[node];
    if (slides) {
      local.translation += swing;
    } else {
      local.rotation *= normalize(Quat(std::sqrt(std::max(1 - length_squared(swing), 0.F)), swing));
    }
  }
};

}  // namespace

SimulatedValues SwingingChains::simulate(const SimulatedRun& run) const { return ChainSwinger(*this, run).swing(); }

void add_swinging_chains(SwingingChains chains, Scene& scene, Rig& rig) {
  for (const SwingingChains::Bone& bone : chains.bones) {
    SwingJoint swing;
    swing.node = bone.node;
    swing.first_channel = count(rig.channels);
    swing.slides = bone.most_slide > 0;
    for (int axis = 0; axis < 3; ++axis) {
      const ChannelKey key{chains.feature + "/swing", std::to_string(count(rig.channels))};
      chains.channels.push_back(add_attribute({.key = key}, scene, rig));
      scene.channels[chains.channels.back()].locked = true;
    }
    chains.nodes.push_back(bone.node);
    rig.add_operation("the follow-through of " + scene.nodes[bone.node].name, swing);
  }
  const Id feature = chains.feature;
  scene.products.add<SimulatedLayer>(feature, std::make_shared<const SwingingChains>(std::move(chains)));
}

}  // namespace pinion
