#pragma once

#include <optional>

#include "rig/common/anatomy/skeleton/joint_skin.h"
#include "rig/common/anatomy/skeleton/name_hints.h"

namespace pinion {

// A skeleton as the body has it, whatever its rigger's hierarchy: one tree of the joints that deform, each below the
// one that its skin grows from. Places and lengths are in the world.
struct BoneGraph {
  struct Bone {
    int joint = -1;   // into the evidence's joints
    int parent = -1;  // earlier in the list
    std::vector<int> children;
    Vec3 place{0};
    JointSkin skin;
    bool is_loose = false;  // in the file it hangs from another joint than its parent here
    NameHint hint = NameHint::none;
    Side named_side = Side::centre;
    std::optional<PartKind> marked;  // what the artist said that it is

    // Of the bone with all below it.
    float total_area = 0;
    Vec3 total_middle{0};
    float reach = 0;  // along the longest way down, to where the skin ends
  };

  std::vector<Bone> bones;  // the first is the root
  Box bounds;               // of the skin
  bool has_skin = false;

  const Bone& operator[](int bone) const { return bones[bone]; }
  float size() const { return bounds.diagonal(); }
  bool is_below(int bone, int ancestor) const;  // or the same
  std::vector<int> subtree(int top) const;      // parents first
  std::vector<int> path_to(int bone) const;     // from the root
  std::vector<int> longest_chain(int top) const;
  // Of the skin of a branch, from 0 for a limb's to 1 for a wing's.
  float flatness_of(int top) const;
  // The chain's joints, and the end of the last one's skin.
  std::vector<Vec3> points_of(std::span<const int> chain) const;
};

// Passes over controls, targets and roots that deform nothing, and joins loose feet and limbs to where their skin is.
// Has no bones if the skeleton has no extent.
BoneGraph reduce_skeleton(const SkeletonEvidence& evidence);

}  // namespace pinion
