#include "rig/wing/membrane/fingers.h"

#include "core/operations/limb_ik.h"

namespace pinion::kept {
namespace {

constexpr float kLastFingerHeading = radians(92.F);
constexpr float kNarrowestFan = radians(40.F);
// In the hand's length: a grown wing's first and last fingers, and the least for a finger under a modelled one.
constexpr float kFirstFinger = 1, kLastFinger = 0.78F, kShortestFinger = 0.3F;
// A grown finger's knuckle: where it is, and how far it stands above and ahead of the line to the tip.
constexpr float kKnuckleShare = 0.52F, kKnuckleRise = 0.035F;
constexpr float kFingerControlSize = 0.02F;  // of the wing's length

// In the spread pose.
std::array<Vec3, 3> finger_guides(const KeptWing& wing, const TriangleMesh& plan, float share) {
  const WingSkeleton& skeleton = *wing.skeleton;
  const Motions spread = skeleton.spread_motions();
  const Vec3 wrist = skeleton.on_bone(skeleton.wrist, 0).at(spread);
  const Vec3 hand = skeleton.on_bone(skeleton.arm_bones - 1, 1).at(spread) - wrist;
  const Vec3 way = way_at(mix(heading_of(hand), std::max(kLastFingerHeading, heading_of(hand) + kNarrowestFan), share));
  if (!wing.skin.has_wing()) {
    const float reach = length(hand) * mix(kFirstFinger, kLastFinger, share);
    const Vec3 tip =
        wrist + way * reach + kY * mix(hand.y, skeleton.bones[skeleton.shoulder].start.y - wrist.y, share / 2);
    return {wrist, mix(wrist, tip, kKnuckleShare) + (kY + cross(way, kY)) * (kKnuckleRise * reach), tip};
  }
  const float reach = std::max(chord_of(plan, wrist, way).y, kShortestFinger * length(hand));
  std::array guides{wrist, wrist + way * (kKnuckleShare * reach), wrist + way * reach};
  for (Vec3& guide : std::span(guides).subspan(1)) guide.y = wing.skin.nearest(guide, true)->spread.y;
  return guides;
}

void add_fk_control(const Id& id, const std::string& name, const Node& joint, Vec3 bone, float size, Assembly& out) {
  out.add({offset_of(id), name + "_offset", joint.parent, NodeKind::helper, joint.rest});
  out.add({.id = id,
           .name = name,
           .parent = offset_of(id),
           .kind = NodeKind::control,
           .side = joint.side,
           .free_channels = kRotates,
           .shape_placement = {.translation = kZ * (0.35F * length(bone)), .scale = Vec3(size)}});
  out.constraints.push_back({id + "/fk", ConstraintKind::fk_control, {joint.id}, {{id}}});
}

bool is_unbroken(const FingerChain& chain, const Assembly& out) {
  for (int g = 1; g < count(chain.joints); ++g) {
    if (out.find(chain.joints[g])->parent != chain.joints[g - 1]) return false;
  }
  return true;
}

IkHandles add_ik(const Wings& wings, const KeptWing& wing, const WingSkeleton::Finger& finger, Assembly& out) {
  const WingSkeleton& skeleton = *wing.skeleton;
  const FingerChain& chain = finger.chain;
  const Side side = skeleton.part->side;
  const float size = kFingerControlSize * wing.skin.length;
  const Vec3 up = transform_vector(skeleton.to_world, conjugate(skeleton.bones[finger.first].spread) * kY);
  const Quat axes = rotation_of(out.rest_world(chain.joints.back()));
  const auto id_of = [&](const char* role) { return fmt::format("{}/{}_{}", wings.id, chain.name, role); };
  const ChannelKey mode{id_of("switch"), "ik"};
  out.add_control(mode.item, chain.name + "_switch", chain.joints[1], {chain.guides[1] + up * (3 * size), axes},
                  ControlShape::cross, size, side)
      .free_channels = 0;
  out.attributes.push_back({mode, 0, 0, 1, "0 is FK and 1 is IK"});

  LimbIk solver;
  std::vector<Mat4> worlds;
  for (const Id& joint : chain.joints) {
    solver.chain.push_back(count(worlds));
    worlds.push_back(out.rest_world(joint));
  }
  solver.set_hinges(worlds, up);
  const Id parent = out.find(chain.joints.front())->parent;
  const auto add_handle = [&](const char* role, Vec3 place, ControlShape shape) {
    Node& control = out.add_control(id_of(role), chain.name + "_" + role, parent, {place, axes}, shape, size, side);
    control.free_channels = kTranslates;
    control.shown_by = mode;
    control.shown_above = 0.01F;
    return control.id;
  };
  const Id goal = add_handle("ik", chain.guides.back(), ControlShape::box);
  const Id pole = add_handle("pole", solver.matching_pole(worlds), ControlShape::diamond);
  out.constraints.push_back({.id = id_of("limb"),
                             .kind = ConstraintKind::limb_ik,
                             .nodes = chain.joints,
                             .targets = {{goal}, {pole}},
                             .settings = {{"constraint.orient_end", false}},
                             .driver = mode});
  return {goal, pole, finger.first, finger.end(), skeleton.bones[finger.first].parent};
}

}  // namespace

std::vector<FingerChain> add_fingers(const Wings& wings, const KeptWing& wing, const Settings& settings,
                                     Assembly& out) {
  const WingSkeleton& skeleton = *wing.skeleton;
  const Side side = skeleton.part->side;
  const int wrist = WingSkeleton::joint_of(skeleton.wrist), fingers = settings.integer("wing.membrane.fingers");
  const Mat4 from_spread =
      skeleton.to_world * skeleton.joints[wrist].stored * inverse_affine(skeleton.spread_motions()[wrist]);
  const TriangleMesh plan = wing.skin.plan();
  std::vector<FingerChain> chains;
  for (int f = 1; f <= fingers; ++f) {
    FingerChain& chain = chains.emplace_back(
        FingerChain{.name = fmt::format("wing_finger_{}{}", f, suffix_of(side)), .skinned = !wing.skin.has_wing()});
    for (const Vec3 guide : finger_guides(wing, plan, static_cast<float>(f) / static_cast<float>(fingers)))
      chain.guides.push_back(transform_point(from_spread, guide));
    for (int g = 0; g < 3; ++g) {
      const std::string name =
          fmt::format("wing_finger_{}_{}{}", f, g < 2 ? std::to_string(g + 1) : "tip", suffix_of(side));
      const Vec3 bone = chain.guides[std::min(g + 1, 2)] - chain.guides[std::min(g, 1)];
      const Node joint = out.place({.id = wings.id + "/" + name,
                                    .name = name,
                                    .parent = g == 0 ? skeleton.joints[wrist].id : chain.joints.back(),
                                    .kind = chain.skinned ? NodeKind::joint : NodeKind::helper,
                                    .rest = {chain.guides[g], look_along(bone, transform_vector(from_spread, kY))},
                                    .side = side,
                                    .end = g == 2});
      chain.joints.push_back(joint.id);
      if (joint.end) continue;
      chain.controls.push_back(joint.id + "_fk");
      add_fk_control(chain.controls.back(), name + "_fk", joint, bone, kFingerControlSize * wing.skin.length, out);
    }
  }
  return chains;
}

std::vector<IkHandles> add_finger_ik(const Wings& wings, const KeptWing& wing, Assembly& out) {
  std::vector<IkHandles> handles;
  for (const int f : wing.spars) {
    const WingSkeleton::Finger& finger = wing.skeleton->fingers[f];
    if (count(finger.chain.joints) > 2 && is_unbroken(finger.chain, out))
      handles.push_back(add_ik(wings, wing, finger, out));
  }
  return handles;
}

}  // namespace pinion::kept
