#include "rig/common/instances/clip_player.h"

#include <numeric>

#include "rig/common/anatomy/body.h"
#include "rig/common/instances/bake_members.h"
#include "rig/common/motion/contacts.h"

namespace pinion {

ClipPlayer::ClipPlayer(std::shared_ptr<const Variants> variants)
    : variants_(std::move(variants)), prototype_(*variants_->prototype) {
  const Body& body = prototype_.body;
  if (!body.parts.empty()) {
    legs_ = reaching_legs(
        body, {prototype_.parents, prototype_.rest_worlds, [&](const Id& id) { return prototype_.node(id); }});
    for (int node = prototype_.node(joint_id(body, body.parts.front(), 0)); node >= 0; node = prototype_.parents[node])
      carriers_.insert(carriers_.begin(), node);
  }
  for (const Part& part : body.parts) {
    if (part.kind != PartKind::arm || !has_ik(part)) continue;
    const Arm arm{prototype_.node(joint_id(body, part, part.ik_first)),
                  prototype_.node(joint_id(body, part, part.ik_first + 1)), part.side == Side::left ? 1.F : -1.F};
    if (arm.shoulder >= 0 && arm.elbow >= 0 && prototype_.parents[arm.shoulder] >= 0) arms_.push_back(arm);
  }
  for (const Trait& trait : variants_->traits) {
    float gain = 0, total = 1e-20F;
    for (const ReachingLeg& leg : legs_) {
      for (int node = leg.ankle; node != leg.hip; node = prototype_.parents[node]) {
        const Vec3 bone = prototype_.baked.nodes[node].local.translation;
        total += length(bone);
        gain += trait.joints.empty() ? 0 : dot(trait.joints[node], unit_or(bone, kY));
      }
    }
    stride_gains_.push_back(gain / total);
  }
  paces_.resize(prototype_.baked.clips.size());
  for (int clip = 0; clip < count(paces_); ++clip) paces_[clip] = pace_of(clip);
}

float ClipPlayer::stride_of(const Member& member) const {
  return member.size * std::inner_product(stride_gains_.begin(), stride_gains_.end(), member.values.begin(), 1.F);
}

ClipPlayer::Pace ClipPlayer::pace_of(int clip) const {
  constexpr float kRate = 30;
  const float seconds = prototype_.baked.clips[clip].seconds;
  if (carriers_.empty() || seconds <= 0) return {};
  std::vector<FootTrack> feet(legs_.size());
  std::vector<Vec3> hips;
  MemberPose base;
  for (const float time : frame_times(seconds, kRate)) {
    sample({clip, time}, false, base);
    update_worlds(prototype_, base);
    hips.push_back(origin_of(base.world[carriers_.back()]));
    for (int l = 0; l < count(legs_); ++l) feet[l].balls.push_back(origin_of(base.world[legs_[l].ball]));
  }
  const Vec3 travel = flattened(hips.back() - hips.front(), kY);
  if (length(travel) > 0.02F * prototype_.bounds.diagonal()) return {travel / seconds, travel / seconds};
  return {Vec3(0), legs_.empty() ? Vec3(0) : -treadmill_velocity(feet, legs_.front().length, kRate)};
}

void ClipPlayer::sample(Playing playing, bool in_place, MemberPose& base) const {
  rest_prototype(prototype_, base);
  if (playing.clip < 0) return;
  const BakedScene::Clip& clip = prototype_.baked.clips[playing.clip];
  const float seconds = in_place && clip.seconds > 0 ? std::fmod(playing.seconds, clip.seconds) : playing.seconds;
  sample_baked(clip, seconds, base.local, base.shares);
  if (in_place && !carriers_.empty()) base.local[carriers_.front()].translation -= paces_[playing.clip].drift * seconds;
}

// A broad member's arms would sink into its sides, so those that hang are swung out.
void ClipPlayer::clear_arms(const Member& member, const MemberPose& base, MemberPose& pose) const {
  float room = 0;
  for (int t = 0; t < count(member.values); ++t) room += variants_->traits[t].arm_room * member.values[t];
  if (room <= 0) return;
  for (const Arm& arm : arms_) {
    const int above = prototype_.parents[arm.shoulder];
    const Vec3 along = unit_or(origin_of(base.world[arm.elbow]) - origin_of(base.world[arm.shoulder]), kY);
    const Vec3 forward = conjugate(rotation_of(prototype_.rest_worlds[above])) * (prototype_.body.frame.rotation * kZ);
    Quat& rotation = pose.local[arm.shoulder].rotation;
    rotation = angleAxis(arm.side * room * saturate(-along.y), forward) * rotation;
  }
}

void ClipPlayer::adapt(const Member& member, MemberPose& base, const Relief& relief, MemberPose& pose) const {
  const float stride = stride_of(member);
  std::array<Vec3, 8> homes{};
  if (!legs_.empty()) {
    update_worlds(prototype_, pose);
    update_worlds(prototype_, base);
  }
  const int legs = std::min(count(legs_), count(homes));
  for (int l = 0; l < legs; ++l) homes[l] = origin_of(pose.world[legs_[l].ball]);

  for (int n = 0; n < count(pose.local); ++n) {
    const Vec3 moved = base.local[n].translation - prototype_.baked.nodes[n].local.translation;
    pose.local[n] = {pose.local[n].translation +
                         (moved == Vec3(0) ? moved : moved * (contains(carriers_, n) ? stride : member.size)),
                     base.local[n].rotation, base.local[n].scale};
  }
  pose.shares = base.shares;
  if (legs_.empty()) return;

  clear_arms(member, base, pose);
  update_worlds(prototype_, pose);
  std::array<Vec3, 8> targets{};
  std::array<Quat, 8> tilts{};
  float drop = 0;
  for (int l = 0; l < legs; ++l) {
    const ReachingLeg& leg = legs_[l];
    Vec3 ball = homes[l] + (origin_of(base.world[leg.ball]) - origin_of(prototype_.rest_worlds[leg.ball])) * stride;
    // Only a foot near the floor follows its slope, or is worth stooping for.
    const float height =
        (origin_of(base.world[leg.ball]).y - origin_of(prototype_.rest_worlds[leg.ball]).y) / leg.length;
    const float nearness = saturate(2 - 12 * height);
    const Footing footing = relief ? relief(ball) : Footing();
    ball.y += footing.height;
    tilts[l] = relief ? rotation_between(kY, unit_or(mix(kY, footing.normal, nearness), kY)) : Quat(1, 0, 0, 0);
    targets[l] = ball + tilts[l] * (origin_of(pose.world[leg.ankle]) - origin_of(pose.world[leg.ball]));
    drop = std::max(drop, shortfall(leg, pose.world, targets[l], kY) * nearness);
  }
  if (drop > 0) {
    const int hips = carriers_.back(), above = prototype_.parents[hips];
    pose.local[hips].translation -=
        above < 0 ? kY * drop : transform_vector(inverse_affine(pose.world[above]), kY * drop);
    update_worlds(prototype_, pose);
  }
  for (int l = 0; l < legs; ++l)
    reach_for(legs_[l], prototype_.parents, pose.world, targets[l], tilts[l] * rotation_of(pose.world[legs_[l].ankle]),
              pose.local);
}

void ClipPlayer::play(const Member& member, Playing playing, MemberPose& pose) const {
  thread_local MemberPose base;
  sample(playing, false, base);
  adapt(member, base, {}, pose);
}

void ClipPlayer::play_in_place(const Member& member, Playing first, Playing second, float share, const Relief& relief,
                               MemberPose& pose) const {
  thread_local MemberPose base, other;
  sample(share < 1 ? first : second, true, base);
  if (share > 0 && share < 1) {
    sample(second, true, other);
    for (int n = 0; n < count(base.local); ++n) base.local[n] = blend(base.local[n], other.local[n], share);
    for (int m = 0; m < count(base.shares); ++m) {
      for (int t = 0; t < count(base.shares[m]); ++t)
        base.shares[m][t] = mix(base.shares[m][t], other.shares[m][t], share);
    }
  }
  adapt(member, base, relief, pose);
}

BakedScene member_with_clips(const InstanceSet& instances, int member) {
  BakedScene baked = member_at_rest(instances, member);
  const Prototype& prototype = instances.prototype_of(member);
  for (int c = 0; c < prototype.own_clips(); ++c)
    baked.clips.push_back(*adapted_clip(instances, member, prototype.baked.clips[c].name, {}));
  if (const int idle = prototype.generated_idle(instances.members[member].seed); idle >= 0) {
    baked.clips.push_back(*adapted_clip(instances, member, prototype.baked.clips[idle].name, {}));
    baked.clips.back().name = "idle";
  }
  return baked;
}

}  // namespace pinion
