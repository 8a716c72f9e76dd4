#include "rig/wing/kept/bone_fold.h"

#include "core/schedule/evaluate.h"
#include "rig/framework/scene/scene.h"
#include "rig/wing/wing.h"

namespace pinion::kept {
namespace {

// `spread` closes the fingers this many times as far as it opens them, since skin gathers but hardly stretches.
constexpr float kClosingOverOpening = 4;

std::span<float> node_channels(const Evaluation& now, int node) {
  return std::span(now.pose.channels).subspan(now.rig.nodes[node].first_channel, kNodeChannels);
}

void write_change(const Evaluation& now, int node, const Transform& change) {
  std::ranges::copy(values_for(change, now.rig.nodes[node].order, NodeValues{}), node_channels(now, node).begin());
}

struct FoldBones : Operation {
  struct Limb {
    IkHandles handles;
    Mat4 goal_rest;  // in wing space
    Mat4 pole_rest;
    int goal = -1;  // the offsets of the two controls
    int pole = -1;
  };
  std::shared_ptr<const WingSkeleton> skeleton;
  BoneFold fold;
  std::vector<int> joints;  // for each bone
  std::vector<int> offsets;
  std::vector<Limb> limbs;
  std::array<int, 4> dials{};  // as in `BoneDials`; -1 for one that the wing does not have

  Dependencies dependencies(const Rig& rig) const override {
    Dependencies uses;
    std::ranges::copy_if(dials, std::back_inserter(uses.reads_channels), [](int dial) { return dial >= 0; });
    const auto add = [&](std::vector<int>& channels, int node) {
      for (int k = 0; k < kNodeChannels; ++k) channels.push_back(rig.nodes[node].first_channel + k);
    };
    for (const int joint : joints) add(uses.reads_channels, joint);
    for (const int offset : offsets) add(uses.writes_channels, offset);
    for (const Limb& limb : limbs) {
      add(uses.writes_channels, limb.goal);
      add(uses.writes_channels, limb.pole);
    }
    return uses;
  }

  void run(const Evaluation& now) const override {
    const auto dial = [&](int index) { return dials[index] < 0 ? 0 : now.pose.channels[dials[index]]; };
    const BoneDials asked{dial(0) / kFullFold, dial(1), dial(2), dial(3)};
    if (asked.fold == 0 && asked.unfurl == 0 && asked.spread == 0 && asked.curl == 0) return;
    thread_local std::vector<Quat> turns;
    thread_local std::vector<Mat4> moves;
    fold.turns_at(*skeleton, asked, turns);
    skeleton->place_bones(turns, mix(asked.unfurl, 1.F, closed_share(asked.fold)), moves);
    for (int b = 0; b < count(joints); ++b) {
      const WingSkeleton::Bone& bone = skeleton->bones[b];
      const Quat bend = bone.parent < 0 ? turns[b] : conjugate(turns[bone.parent]) * turns[b];
      const Quat change = normalize(quat_cast(transpose(bone.axes) * mat3_cast(bend) * bone.axes));
      const Transform keyed = change_from(node_channels(now, joints[b]), now.rig.nodes[joints[b]].order);
      const Transform unkeyed = change_between(keyed, blend(keyed, {}, asked.fold));
      const Vec3 shift = bone.pivot
                             ? transform_point(inverse_affine(moves[bone.parent]) * moves[b], bone.start) - bone.start
                             : Vec3(0);
      write_change(now, offsets[b], offset_by(unkeyed, {bone.to_shift * shift, change}));
    }
    for (const Limb& limb : limbs) follow(now, limb, moves);
  }

  // The pole keeps its place against the first bone's hinge and the line to the goal, as the IK reads it.
  void follow(const Evaluation& now, const Limb& limb, std::span<const Mat4> moves) const {
    const auto& [goal_id, pole_id, first, end, parent] = limb.handles;
    const Mat4 from_parent = parent < 0 ? Mat4(1) : inverse_affine(moves[parent]);
    const Mat4& last = moves[end < skeleton->arm_bones ? end : end - 1];
    write_change(now, limb.goal, decompose(inverse_affine(limb.goal_rest) * from_parent * last * limb.goal_rest));

    const Vec3 rest_root = skeleton->bones[first].start, rest_goal = origin_of(limb.goal_rest);
    const Vec3 rest_out = origin_of(limb.pole_rest) - (rest_root + rest_goal) / 2.F;
    const Vec3 root = transform_point(moves[first], rest_root), goal = transform_point(last, rest_goal);
    const Vec3 hinge = transform_vector(moves[first], cross(rest_out, rest_goal - rest_root));
    const Vec3 pole = (root + goal) / 2.F + unit_or(cross(goal - root, hinge), kY) * length(rest_out);
    write_change(now, limb.pole, {transform_point(inverse_affine(limb.pole_rest) * from_parent, pole)});
  }
};

}  // namespace

void BoneFold::lay(const WingSkeleton& skeleton, int first, int end, const Lie& lie) {
  bones.resize(skeleton.bones.size());
  if (first >= end) return;
  Vec3 way(0);
  for (int b = first; b < end; ++b) way += skeleton.bones[b].spread_way();
  const Quat level = rotation_between(way, way_at(heading_of(way)));
  std::vector<bool> laid(bones.size());
  for (int b = first; b < count(bones); ++b) {
    const int parent = skeleton.bones[b].parent;
    laid[b] = b < end || (b >= skeleton.arm_bones && parent >= 0 && laid[parent]);
    if (laid[b]) bones[b] = {level, lie.heading - heading_of(way), lie.roll, lie.pitch};
  }
}

void BoneFold::turns_at(const WingSkeleton& skeleton, const BoneDials& dials, std::vector<Quat>& turns) const {
  const Quat none(1, 0, 0, 0);
  const float closed = closed_share(dials.fold), lowered = lowered_share(dials.fold), open = 1 - closed;
  const float spread = open * dials.spread * (dials.spread < 0 ? kClosingOverOpening : 1);
  turns.clear();
  for (int b = 0; b < count(bones); ++b) {
    const Bone& bone = bones[b];
    turns.push_back(angleAxis(-bone.pitch * lowered, kX) * angleAxis(bone.roll * lowered, kZ) *
                    angleAxis(bone.sweep * closed + bone.spread * spread, kY) * slerp(none, bone.level, closed) *
                    angleAxis(length(bone.curl) * dials.curl * open, unit_or(bone.curl, kZ)) *
                    slerp(none, skeleton.bones[b].spread, mix(dials.unfurl, 1.F, closed)));
  }
}

Motions BoneFold::motions_at(const WingSkeleton& skeleton, float fold) const {
  std::vector<Quat> turns;
  turns_at(skeleton, {.fold = fold}, turns);
  return skeleton.motions(turns);
}

void link_bone_fold(const std::shared_ptr<const WingSkeleton>& skeleton, const BoneFold& fold,
                    const std::vector<IkHandles>& handles, const Id& control, Assembly& out) {
  FoldBones folding;
  folding.skeleton = skeleton;
  folding.fold = fold;
  for (const IkHandles& each : handles) {
    folding.limbs.push_back(
        {each, skeleton->from_world * out.rest_world(each.goal), skeleton->from_world * out.rest_world(each.pole)});
  }
  out.linkers.emplace_back([folding, control, name = skeleton->part->id](const Scene& scene, Rig& rig) {
    FoldBones linked = folding;
    for (int b = 0; b < count(linked.skeleton->bones); ++b) {
      linked.joints.push_back(scene.node(linked.skeleton->joints[WingSkeleton::joint_of(b)].id));
      linked.offsets.push_back(scene.node(offset_of(linked.skeleton->bones[b].control)));
    }
    for (FoldBones::Limb& limb : linked.limbs) {
      limb.goal = scene.node(offset_of(limb.handles.goal));
      limb.pole = scene.node(offset_of(limb.handles.pole));
    }
    for (int d = 0; const char* dial : {"fold", "unfurl", "spread", "curl"})
      linked.dials[d++] = scene.channel({control, dial});
    rig.add_operation("the fold of " + name, std::move(linked));
  });
}

}  // namespace pinion::kept
