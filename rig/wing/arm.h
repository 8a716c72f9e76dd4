#pragma once

#include "rig/framework/document/document.h"
#include "rig/wing/blade.h"

// A wing is worked out in "wing space": the trunk's axes (+Z towards the head, +Y out of the back), mirrored for a
// right wing so that every wing is a left one.
namespace pinion {

// A move, a turn and one scale: how a bone has left its rest pose.
struct Motion {
  Vec3 shift{0};
  Quat turn{1, 0, 0, 0};
  float scale = 1;

  Vec3 of(Vec3 point) const { return shift + turn * (point * scale); }
};

// An arm at rest.
struct Arm {
  std::vector<Vec3> joints;   // shoulder, elbow, wrist, any more in the hand, and the tip
  std::vector<float> alongs;  // for each: 0, 1, 2 and so on to 3
  Vec3 back = -kZ;            // the way that the secondaries point
  Vec3 normal = kY;           // of the wing as a whole
  float radius = 0;           // half the thickness of the flesh

  int bone_count() const { return count(joints) - 1; }
  int bone_at(float along) const;
  // `lead` goes from the bones to the leading edge, which runs straight from the shoulder to the wrist.
  Vec3 place(std::span<const Vec3> posed_joints, float along, float lead) const;
  Vec3 place(float along, float lead = 0) const { return place(joints, along, lead); }
  // The way along the wing at right angles to `back`, smooth across the joints.
  Vec3 outward(float along) const;
  Vec3 normal_at(float along) const { return cross(outward(along), back); }
  float along_nearest(Vec3 point) const;
  float length() const;
  // The flesh swells towards the shoulder, and so fills the root of the wing.
  float radius_at(float along) const;
};

// The same arm in a pose. Feathers turn with the mean of the bones on either side of the nearest joints, which is what
// fans them as the arm bends, and leaves no gap at the elbow or the wrist.
struct PosedArm {
  std::vector<Vec3> joints;
  std::array<Quat, 4> turns{};
  float scale = 1;

  static PosedArm at_rest(const Arm& arm);
  void set(const Arm& arm, std::span<const Motion> bones);
  Quat turn_at(float along) const;
};

}  // namespace pinion
