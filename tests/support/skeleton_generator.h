#pragma once

#include "rig/common/anatomy/fit.h"
#include "rig/common/anatomy/skeleton/evidence.h"

namespace pinion::test {

enum class SkeletonPlan { biped, theropod, quadruped, bird, dragon, insect, spider, fish, snake, octopus };
inline constexpr int kSkeletonPlans = 10;

// A skinned creature with no names and no clips, and the truth about it.
struct GeneratedSkeleton {
  struct LimbEnd {
    Id joint;
    PartKind kind;
    Side side;
  };
  SkeletonEvidence evidence;
  std::vector<LimbEnd> ends;  // the last joint that deforms in each limb, and the head
};

// Its proportions, pose, size and facing are random. So are its rigger's habits: a root on the floor, targets, twist
// joints, feet that hang from the root, ears and end joints.
GeneratedSkeleton generate_skeleton(SkeletonPlan plan, int seed);

// What the parts get wrong, in words; empty if nothing.
std::string skeleton_misreading(const GeneratedSkeleton& truth, const BodyFit& fit);

}  // namespace pinion::test
