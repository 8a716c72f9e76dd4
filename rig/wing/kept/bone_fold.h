#pragma once

#include "rig/wing/kept/wing_skeleton.h"

namespace pinion::kept {

// How a bone lies when folded, in radians. It is swept in the plane of the spread wing, and that plane is then tilted.
struct Lie {
  float heading = 0;  // backwards from straight out
  float roll = 0;     // lifts what is outboard
  float pitch = 0;    // lifts what is forward
};

// What the dials ask of the bones.
struct BoneDials {
  float fold = 0;    // from 0 to 1
  float unfurl = 1;  // from the stored pose at 0 to the spread one
  float spread = 0;
  float curl = 0;
};

// The way of a wing's bones from stored, through spread, to folded.
struct BoneFold {
  struct Bone {
    Quat level{1, 0, 0, 0};  // takes it from spread into the wing's plane
    float sweep = 0;
    float roll = 0;
    float pitch = 0;
    // Radians at a dial of 1.
    float spread = 0;
    Vec3 curl{0};  // as an axis times an angle
  };
  std::vector<Bone> bones;

  // Sets the bones from `first` up to `end`, and any finger that they carry, so that they fold as one piece.
  void lay(const WingSkeleton& skeleton, int first, int end, const Lie& lie);
  // For each bone, its turn from the stored pose.
  void turns_at(const WingSkeleton& skeleton, const BoneDials& dials, std::vector<Quat>& turns) const;
  Motions motions_at(const WingSkeleton& skeleton, float fold) const;
};

// The wing closes in its own plane first, and then comes down against the body.
inline float closed_share(float fold) { return mix(fold, std::sin(fold * kPi / 2), 0.6F); }
inline float lowered_share(float fold) { return smoothstep(0.F, 1.F, fold); }

// Adds the operation that poses the bones through the offsets of their FK and IK controls, so that keys add on top in
// either mode. Keys on the joints themselves, as an imported clip has, give way to the fold.
struct IkHandles {
  Id goal;
  Id pole;
  int first = 0;  // bones
  int end = 0;
  int parent = -1;  // the bone that the two controls hang from; -1 for the trunk
};
void link_bone_fold(const std::shared_ptr<const WingSkeleton>& skeleton, const BoneFold& fold,
                    const std::vector<IkHandles>& handles, const Id& control, Assembly& out);

}  // namespace pinion::kept
