#include "rig/wing/arm.h"

namespace pinion {
namespace {

// The shoulder's thickness in the forearm's, and how far along the arm it has come down to that.
constexpr float kShoulderSwell = 2.6F, kSwellEnd = 1.2F;

Quat between(Quat from, Quat to, float fraction) {
  return normalize(from * (1 - fraction) + to * (dot(from, to) < 0 ? -fraction : fraction));
}

}  // namespace

int Arm::bone_at(float along) const {
  int bone = 0;
  while (bone + 1 < bone_count() && alongs[bone + 1] <= along) ++bone;
  return bone;
}

Vec3 Arm::place(std::span<const Vec3> posed_joints, float along, float lead) const {
  const int bone = bone_at(along);
  const Vec3 on_bone =
      mix(posed_joints[bone], posed_joints[bone + 1], (along - alongs[bone]) / (alongs[bone + 1] - alongs[bone]));
  return along >= 2 ? on_bone : mix(on_bone, mix(posed_joints[0], posed_joints[2], along / 2), lead);
}

Vec3 Arm::outward(float along) const {
  const Vec3 whole = cross(back, normal);
  return unit_or(flattened(place(std::min(along + 0.7F, 3.F), 0.5F) - place(std::max(along - 0.7F, 0.F), 0.5F), back) +
                     whole * (0.15F * length()),
                 whole);
}

float Arm::along_nearest(Vec3 point) const {
  const int bone = best_index(bone_count(), [&](int b) {
    return -length_squared(point - nearest_on_segment(point, joints[b], joints[b + 1]));
  });
  return mix(alongs[bone], alongs[bone + 1], share_along(point, joints[bone], joints[bone + 1]));
}

float Arm::length() const {
  float sum = 0;
  for (int bone = 0; bone < bone_count(); ++bone) sum += distance(joints[bone], joints[bone + 1]);
  return sum;
}

float Arm::radius_at(float along) const { return radius * mix(kShoulderSwell, 1.F, smoothstep(0.F, kSwellEnd, along)); }

PosedArm PosedArm::at_rest(const Arm& arm) {
  PosedArm posed;
  posed.set(arm, std::vector<Motion>(arm.bone_count()));
  return posed;
}

void PosedArm::set(const Arm& arm, std::span<const Motion> bones) {
  joints.clear();
  for (int j = 0; j < count(arm.joints); ++j)
    joints.push_back(bones[std::min(j, arm.bone_count() - 1)].of(arm.joints[j]));
  const Quat humerus = bones[0].turn;
  // At the shoulder the feathers rise and fall with the humerus, but keep pointing back as it sweeps.
  turns = {humerus * angleAxis(-twist_about(humerus, arm.normal), arm.normal), between(humerus, bones[1].turn, 0.5F),
           between(bones[1].turn, bones[2].turn, 0.55F), bones.back().turn};
  scale = bones[0].scale;
}

Quat PosedArm::turn_at(float along) const {
  const int first = std::clamp(static_cast<int>(along), 0, 2);
  return between(turns[first], turns[first + 1], along - static_cast<float>(first));
}

}  // namespace pinion
