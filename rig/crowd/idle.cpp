#include "rig/crowd/idle.h"

#include "core/random.h"
#include "rig/common/instances/instance_set.h"
#include "rig/common/motion/leg_reach.h"
#include "rig/crowd/body_zones.h"
#include "rig/crowd/builds.h"
#include "rig/framework/scene/playback.h"

namespace pinion {
namespace {

constexpr float kIdleSeconds = 8;
constexpr float kIdleKeysPerSecond = 8;
constexpr float kBreathsToALoop = 2;

enum class ArmPose { hanging, on_hip, behind };
struct Stance {
  float weight;  // 1 is on the left foot, and -1 on the right
  float shift;   // how far it moves from there and back
  ArmPose left;
  ArmPose right;
};
constexpr std::array<Stance, 7> kStances{{{0.8F, 0.2F, ArmPose::hanging, ArmPose::hanging},
                                          {-0.8F, 0.2F, ArmPose::hanging, ArmPose::hanging},
                                          {0, 0.8F, ArmPose::hanging, ArmPose::hanging},
                                          {0.85F, 0.15F, ArmPose::on_hip, ArmPose::hanging},
                                          {-0.85F, 0.15F, ArmPose::hanging, ArmPose::on_hip},
                                          {0, 0.4F, ArmPose::behind, ArmPose::behind},
                                          {-0.3F, 0.3F, ArmPose::on_hip, ArmPose::on_hip}}};

// Radians, unless they say otherwise.
constexpr float kHipRoll = 0.075F;
constexpr float kHipShift = 0.045F;     // of a leg's length
constexpr float kFreeFootStep = 0.09F;  // likewise
constexpr float kToeOut = 0.12F;
constexpr float kBreathPitch = 0.018F;
constexpr float kLookYaw = 0.42F;
constexpr float kCollarDrop = 0.1F;
constexpr float kIdleElbowBend = 0.3F;
constexpr float kIdleFingerCurl = 0.33F;
constexpr float kIdleArmThickness = 0.075F;  // of its length

// Poses a prototype by turns and places in its own axes.
class IdlePoser {
 public:
  explicit IdlePoser(const Prototype& prototype)
      : prototype_(prototype),
        body_(prototype.body),
        legs_(reaching_legs(
            body_, {prototype.parents, prototype.rest_worlds, [&](const Id& id) { return prototype.node(id); }})),
        is_upright_(stands_upright(body_)) {
    pelvis_ = node_of(body_.parts.front(), 0);
    for (const ReachingLeg& leg : legs_) {
      while (pelvis_ >= 0 && !is_below(leg.hip, pelvis_)) pelvis_ = prototype.parents[pelvis_];
    }
    for (const RestSkin& skin : is_upright_ ? rest_skins(prototype) : std::vector<RestSkin>()) {
      for (int v = 0; v < count(skin.places); ++v) {
        if (contains(std::array{BodyZone::trunk, BodyZone::hips, BodyZone::leg}, skin.zones[v]))
          figure_.push_back(skin.places[v]);
      }
    }
    for (const Part& part : body_.parts) {
      if (is_upright_ && part.kind == PartKind::arm && has_ik(part)) add_arm(part);
    }
  }

  // `phase` goes from 0 to 1 through the loop.
  const std::vector<Transform>& pose(int stance, float phase) {
    rest_prototype(prototype_, pose_);
    update_worlds(prototype_, pose_);
    seed_ = seed_for(0, stance);
    phase_ = phase;
    const Stance& own = kStances[stance];
    const float weight = own.weight + own.shift * held(wave(1, "weight"));
    if (!legs_.empty() && pelvis_ >= 0) stand(weight, own.weight);
    for (const Part& part : body_.parts) stir(part);
    for (const Arm& arm : arms_) pose_arm(arm, arm.side > 0 ? own.left : own.right);
    return pose_.local;
  }

 private:
  struct Arm {
    const Part* part;
    int shoulder;
    int elbow;
    int wrist;
    float side;  // 1 for the left
    float length;
    float spread;  // how far it must hang out, to clear the hips or a skirt
    // Where the wrist goes, at rest.
    Vec3 on_hip;
    Vec3 behind;
  };

  int node_of(const Part& part, int guide) const { return prototype_.node(joint_id(body_, part, guide)); }
  bool is_below(int node, int top) const {
    while (node >= 0 && node != top) node = prototype_.parents[node];
    return node == top;
  }
  Vec3 own_place(Vec3 world) const { return conjugate(body_.frame.rotation) * (world - body_.frame.translation); }
  Vec3 at(int node) const { return own_place(origin_of(pose_.world[node])); }
  Vec3 at_rest(int node) const { return own_place(origin_of(prototype_.rest_worlds[node])); }

  float wave(float cycles, std::string_view what, float lag = 0) const {
    return std::sin(2 * kPi * (cycles * phase_ + hashed_unit(seed_, what)) - lag);
  }
  // A wave that lingers at its ends, as a glance does.
  static float held(float swing) { return std::tanh(2.5F * swing); }

  void turn(int node, Quat by) {
    if (node < 0) return;
    const int parent = prototype_.parents[node];
    const Quat into_parent =
        (parent < 0 ? Quat(1, 0, 0, 0) : conjugate(rotation_of(pose_.world[parent]))) * body_.frame.rotation;
    pose_.local[node].rotation = normalize(into_parent * by * conjugate(into_parent) * pose_.local[node].rotation);
    update_worlds(prototype_, pose_);
  }
  void move(int node, Vec3 by) {
    const int parent = prototype_.parents[node];
    const Vec3 world = body_.frame.rotation * by;
    pose_.local[node].translation += parent < 0 ? world : transform_vector(inverse_affine(pose_.world[parent]), world);
    update_worlds(prototype_, pose_);
  }
  void aim(int node, int child, Vec3 way) { turn(node, rotation_between(at(child) - at(node), way)); }
  // Shares a turn among a part's bones, from the guide `first` on.
  void bend(const Part& part, int first, Vec3 angles) {
    const int bones = count(part.guides) - 1 - first;
    for (int g = first; g < first + bones; ++g) turn(node_of(part, g), Quat(angles / static_cast<float>(bones)));
  }
  void ripple(const Part& part, Vec3 axis, float angle, float cycles) {
    const int bones = count(part.guides) - 1;
    for (int g = 0; g < bones; ++g)
      turn(node_of(part, g), angleAxis(angle / bones * wave(cycles, part.id, 2.F * g / bones), axis));
  }

  // The hip over the foot that bears the weight rises, and the shoulders tilt the other way. The free foot is set out.
  void stand(float weight, float usual_weight) {
    const float leg_length = legs_.front().length;
    const float ease = is_upright_ ? 1 : 0.25F;
    move(pelvis_, kX * (ease * kHipShift * leg_length * weight));
    turn(pelvis_, Quat(Vec3(0, is_upright_ ? -0.08F : 0, kHipRoll) * (ease * weight)));
    if (is_upright_) bend(body_.parts.front(), 1, Vec3(0, 0.1F, -1.7F * kHipRoll) * weight);

    std::vector<Vec3> targets;
    std::vector<Quat> feet;
    float drop = 0;
    for (const ReachingLeg& leg : legs_) {
      const float side = at_rest(leg.ankle).x > 0 ? 1 : -1;
      const float freedom = is_upright_ ? saturate(-side * usual_weight) : 0;
      const Vec3 step = Vec3(0.45F * side, 0, 1) * (kFreeFootStep * leg_length * freedom);
      targets.push_back(origin_of(prototype_.rest_worlds[leg.ankle]) + body_.frame.rotation * step);
      feet.push_back(angleAxis(is_upright_ ? side * kToeOut * (1 + 2 * freedom) : 0, kY) *
                     rotation_of(prototype_.rest_worlds[leg.ankle]));
      drop = std::max(drop, shortfall(leg, pose_.world, targets.back(), kY));
    }
    move(pelvis_, -kY * drop);
    for (int l = 0; l < count(legs_); ++l)
      reach_for(legs_[l], prototype_.parents, pose_.world, targets[l], feet[l], pose_.local);
    update_worlds(prototype_, pose_);
  }

  void stir(const Part& part) {
    const float side = part.side == Side::right ? -1 : 1;
    switch (part.kind) {
      case PartKind::spine:
        // Any other spine carries legs, which would leave the floor.
        if (is_upright_) bend(part, 1, kX * (kBreathPitch * wave(kBreathsToALoop, "breath")));
        return;
      case PartKind::neck: {
        const float nod = (is_upright_ ? 0.05F : 0.2F) * (hashed_signed(seed_, "carriage") + 0.6F * wave(2, "nod"));
        return bend(part, 0, {nod, kLookYaw * (0.75F * held(wave(1, "look")) + 0.25F * wave(3, "glance")), 0});
      }
      case PartKind::tail:
        return ripple(part, kY, 0.45F, 3);
      case PartKind::tentacle:
        return ripple(part, kY, 0.4F, 2);
      case PartKind::antenna:
      case PartKind::ear:
        return ripple(part, kX, 0.15F, 3);
      case PartKind::fin:
        return ripple(part, kZ, 0.15F, 3);
      case PartKind::wing:
        return turn(node_of(part, 0), angleAxis(side * 0.04F * wave(kBreathsToALoop, "breath"), kZ));
      default:
        return;
    }
  }

  // The outline of the trunk, hips and legs within a band of heights.
  Box figure_between(float low, float high) const {
    Box box;
    for (const Vec3 place : figure_) {
      if (place.y > low && place.y < high) box.add(place);
    }
    return box;
  }

  void add_arm(const Part& part) {
    Arm arm{&part, node_of(part, part.ik_first), node_of(part, part.ik_first + 1),
            node_of(part, part.ik_first + part.ik_bones)};
    if (arm.shoulder < 0 || arm.elbow < 0 || arm.wrist < 0) return;
    const Vec3 shoulder = at_rest(arm.shoulder);
    arm.side = shoulder.x > 0 ? 1 : -1;
    arm.length = distance(shoulder, at_rest(arm.elbow)) + distance(at_rest(arm.elbow), at_rest(arm.wrist));
    const float thickness = kIdleArmThickness * arm.length;
    arm.spread = 0.1F;
    for (const Vec3 place : figure_) {
      const float below = shoulder.y - place.y;
      if (below > 0.5F * arm.length && below < 1.25F * arm.length)
        arm.spread = std::max(arm.spread, std::atan2(arm.side * (place.x - shoulder.x) + thickness, below));
    }
    const auto band = [&](float below) {
      const float height = shoulder.y - below * arm.length;
      const Box box = figure_between(height - 0.12F * arm.length, height + 0.12F * arm.length);
      return box.empty() ? Box{shoulder, shoulder} : box;
    };
    const Box waist = band(0.68F);
    const Box seat = band(0.88F);
    arm.on_hip = {arm.side * (waist.extent().x / 2 + thickness), shoulder.y - 0.66F * arm.length,
                  waist.centre().z - thickness};
    arm.behind = {arm.side * 2 * thickness, shoulder.y - 0.82F * arm.length, seat.low.z - 0.6F * thickness};
    arms_.push_back(arm);
  }

  // While the arm hangs, and so while its palm faces the thigh.
  void curl_fingers(const Arm& arm) {
    for (const Part& part : body_.parts) {
      if (part.kind != PartKind::digit || !is_below(node_of(part, 0), arm.wrist)) continue;
      const bool is_thumb = part.id.contains("thumb");
      for (int g = 0; g + 1 < count(part.guides); ++g) {
        const bool is_in_palm = g + 4 < count(part.guides);
        if (!is_in_palm) turn(node_of(part, g), angleAxis(-arm.side * kIdleFingerCurl * (is_thumb ? 0.3F : 1), kZ));
      }
    }
  }

  // `target` is where the wrist would go on the body at rest. The elbow points along `pole`.
  void reach(const Arm& arm, Vec3 target, Vec3 pole) {
    const int hips = node_of(body_.parts.front(), 0);
    if (hips >= 0) {
      const Mat4 carried = pose_.world[hips] * inverse_affine(prototype_.rest_worlds[hips]);
      target = own_place(transform_point(carried, body_.frame.translation + body_.frame.rotation * target));
    }
    const float upper = distance(at(arm.shoulder), at(arm.elbow));
    const float span = std::clamp(distance(at(arm.shoulder), target), 1e-6F, 0.98F * arm.length);
    const Vec3 way = unit_or(target - at(arm.shoulder), -kY);
    const float along = (square(span) + square(upper) - square(arm.length - upper)) / (2 * span);
    const float out = std::sqrt(std::max(square(upper) - square(along), 0.F));
    aim(arm.shoulder, arm.elbow, way * along + unit_or(flattened(pole, way), -kZ) * out);
    aim(arm.elbow, arm.wrist, target - at(arm.elbow));
  }

  void pose_arm(const Arm& arm, ArmPose how) {
    const bool is_raised = at_rest(arm.shoulder).y - at_rest(arm.elbow).y < 0.15F * arm.length;
    if (arm.part->ik_first > 0 && is_raised) turn(node_of(*arm.part, 0), angleAxis(-arm.side * kCollarDrop, kZ));
    const float swing = 0.03F * wave(kBreathsToALoop, arm.part->id);
    const float out = arm.side * std::tan(arm.spread);
    aim(arm.shoulder, arm.elbow, {out, -1, swing - 0.3F * kIdleElbowBend});
    aim(arm.elbow, arm.wrist, {out, -1, swing + kIdleElbowBend * mix(0.6F, 1.2F, hashed_unit(seed_, arm.part->id))});
    curl_fingers(arm);
    if (how == ArmPose::behind) reach(arm, arm.behind, {arm.side, 0, -0.7F});
    if (how != ArmPose::on_hip) return;
    reach(arm, arm.on_hip, {arm.side, 0, -0.45F});
    turn(arm.wrist, rotation_between(at(arm.wrist) - at(arm.elbow), {-0.15F * arm.side, -0.75F, 0.65F}));
  }

  const Prototype& prototype_;
  const Body& body_;
  std::vector<ReachingLeg> legs_;
  bool is_upright_;
  int pelvis_ = -1;  // the lowest joint that carries both the spine and the legs
  std::vector<Vec3> figure_;
  std::vector<Arm> arms_;

  MemberPose pose_;
  std::uint64_t seed_ = 0;
  float phase_ = 0;
};

template <class Value>
void drop_track_at_rest(BakedScene::Track<Value>& track, const Value& rest) {
  if (std::ranges::count(track.values, rest) == count(track.values)) track = {};
}

BakedScene::Clip idle_clip(const BakedScene& baked, IdlePoser& poser, int stance) {
  const std::vector<float> times = frame_times(kIdleSeconds, kIdleKeysPerSecond);
  BakedScene::Clip clip{.name = fmt::format("at_ease_{}", stance + 1),
                        .seconds = kIdleSeconds,
                        .nodes = std::vector(baked.nodes.size(), BakedScene::NodeTracks{{times}, {times}, {}})};
  clip.meshes.resize(baked.meshes.size());
  clip.focal_lengths.resize(baked.cameras.size());
  for (const float seconds : times) {
    const std::vector<Transform>& locals = poser.pose(stance, seconds / kIdleSeconds);
    for (int n = 0; n < count(locals); ++n) {
      std::vector<Quat>& rotations = clip.nodes[n].rotation.values;
      const bool flips = !rotations.empty() && dot(rotations.back(), locals[n].rotation) < 0;
      rotations.push_back(flips ? -locals[n].rotation : locals[n].rotation);
      clip.nodes[n].translation.values.push_back(locals[n].translation);
    }
  }
  for (int n = 0; n < count(clip.nodes); ++n) {
    drop_track_at_rest(clip.nodes[n].translation, baked.nodes[n].local.translation);
    drop_track_at_rest(clip.nodes[n].rotation, baked.nodes[n].local.rotation);
  }
  return clip;
}

}  // namespace

void add_idles(Prototype& prototype) {
  if (prototype.body.parts.empty()) return;
  // A creature with no legs, or one that has only its wings to move with, waits in whatever clip it has.
  const bool can_stand = !walking_legs(prototype.body).empty() &&
                         std::ranges::count(prototype.body.parts, PartKind::wing, &Part::kind) == 0;
  if (prototype.clip_like({"idle", "stand", "fly", "flap", "swim"}) >= 0 ||
      (!can_stand && !prototype.baked.clips.empty()))
    return;
  IdlePoser poser(prototype);
  for (int stance = 0; stance < count(kStances); ++stance)
    prototype.baked.clips.push_back(idle_clip(prototype.baked, poser, stance));
  prototype.generated_idles = count(kStances);
}

}  // namespace pinion
