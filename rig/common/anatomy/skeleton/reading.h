#pragma once

#include "rig/common/anatomy/skeleton/scores.h"

namespace pinion {

// The whole reading of a skeleton that scores best, and how near the others come.
struct SkeletonReading {
  struct Limb {
    BranchRole role;
    BranchRole next_best;  // its role in the best reading that gives it another
    float margin;          // of score, over that reading
  };

  Heading heading;
  int other_head = -1;  // the best head at another end of the middle line
  float head_margin = kInfinity;
  std::vector<Limb> limbs;  // for each of the branches' pairs
};

// Tries every head and, unless `forward` is given, both facings, and for each the best roles for all the limbs
// together.
SkeletonReading choose_reading(const BoneGraph& graph, const Branches& branches, std::span<const BranchTraits> limbs,
                               std::optional<Vec3> forward = {});

}  // namespace pinion
