#include "core/schedule/evaluate.h"
#include "rig/wing/plumage.h"

namespace pinion {
namespace {

constexpr float kWristForElbow = 1.1F;

std::span<float> channels_of(const Evaluation& now, int node) {
  return std::span(now.pose.channels).subspan(now.rig.nodes[node].first_channel, kNodeChannels);
}

void set_change(const Evaluation& now, int node, const Transform& change) {
  std::ranges::copy(values_for(change, now.rig.nodes[node].order, NodeValues{}), channels_of(now, node).begin());
}

// The change that takes back `fraction` of what the joint's own keys do.
Transform without_keys(const Evaluation& now, int joint, float fraction) {
  const Transform keyed = change_from(channels_of(now, joint), now.rig.nodes[joint].order);
  return change_between(keyed, blend(keyed, {}, fraction));
}

}  // namespace

Dependencies ArmFold::dependencies(const Rig& rig) const {
  Dependencies uses{.reads_channels = {fold_channel, scale_channel}};
  const auto add = [&](std::vector<int>& channels, int node) {
    for (int k = 0; k < kNodeChannels && node >= 0; ++k) channels.push_back(rig.nodes[node].first_channel + k);
  };
  for (const auto* list : {&bones, &collar}) {
    for (const Bone& bone : *list) {
      add(uses.reads_channels, bone.joint);
      add(uses.writes_channels, bone.offset);
    }
  }
  add(uses.writes_channels, hand.node);
  add(uses.writes_channels, pole.node);
  return uses;
}

void ArmFold::run(const Evaluation& now) const {
  const float fraction = now.pose.channels[fold_channel] / kFullFold, scale = now.pose.channels[scale_channel];
  if (fraction == 0 && scale == 1) return;
  thread_local std::vector<Motion> motions;
  fold->motions_at(fraction, scale, motions);
  const auto sided = [&](const Transform& change) { return mirror ? mirrored(change) : change; };
  for (const Bone& bone : collar) set_change(now, bone.offset, without_keys(now, bone.joint, fraction));
  for (int b = 0; b < count(bones); ++b) {
    const Quat bend = b == 0               ? motions[0].turn
                      : b < count(motions) ? conjugate(motions[b - 1].turn) * motions[b].turn
                                           : Quat(1, 0, 0, 0);
    const Transform change{{}, conjugate(bones[b].rest) * bend * bones[b].rest, Vec3(b == 0 ? scale : 1)};
    set_change(now, bones[b].offset, offset_by(without_keys(now, bones[b].joint, fraction), sided(change)));
  }
  if (hand.node < 0) return;
  set_change(
      now, hand.node,
      sided(change_between(hand.rest, {motions[2].of(hand.rest.translation), motions[2].turn * hand.rest.rotation})));
  // The pole keeps its place against the humerus's hinge and the line to the wrist, as the IK reads it.
  const Vec3 shoulder = arm.joints[0], wrist = motions[2].of(arm.joints[2]), rest_line = arm.joints[2] - shoulder;
  const Vec3 rest_out = pole.rest.translation - (shoulder + arm.joints[2]) / 2.F;
  const Vec3 out = unit_or(cross(wrist - shoulder, motions[0].turn * cross(rest_out, rest_line)), rest_out) *
                   (length(rest_out) * scale);
  set_change(now, pole.node, sided(change_between(pole.rest, {(shoulder + wrist) / 2.F + out, pole.rest.rotation})));
}

Dependencies WristCoupling::dependencies(const Rig& /*rig*/) const {
  return {.reads_channels = {amount_channel, fold_channel}, .reads_locals = {elbow}, .writes_locals = {wrist}};
}

void WristCoupling::run(const Evaluation& now) const {
  const float amount = now.pose.channels[amount_channel];
  if (amount == 0) return;
  thread_local std::vector<Quat> turns;
  fold->turns_at(now.pose.channels[fold_channel] / kFullFold, turns);
  const float closed =
      twist_about(conjugate(now.identity.rest[elbow].rotation) * now.pose.local[elbow].rotation, elbow_hinge) -
      twist_about(conjugate(turns[0]) * turns[1], normal);
  Quat& rotation = now.pose.local[wrist].rotation;
  rotation = angleAxis(-kWristForElbow * amount * closed, wrist_hinge) * rotation;
}

}  // namespace pinion
