#pragma once

#include "rig/common/anatomy/skeleton/bone_graph.h"

namespace pinion {

// The bones that an arm, leg or wing bends at.
struct LimbJoints {
  std::vector<int> chain;  // without twist joints, and without the digits of a hand or foot
  Vec3 end{0};             // in the world: where the last of them ends
  int ik_first = 0;        // as in `Part`
  int ik_bones = 0;
};

// `middle` is the creature's plane of symmetry.
LimbJoints find_limb_joints(const SkeletonEvidence& evidence, const BoneGraph& graph, int top, PartKind kind,
                            const Plane& middle);

}  // namespace pinion
