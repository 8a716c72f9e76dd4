#pragma once

#include "rig/common/anatomy/skeleton/bone_graph.h"

namespace pinion {

// A bone graph parted into its middle line and what grows to the sides of that.
struct Branches {
  // Something that may be a limb: the first bones of two twins, or of one that has no twin.
  struct Pair {
    std::vector<int> tops;  // of two, the first lies towards `lateral`
    int base = 0;           // the bone of the middle line that it grows on
  };

  Vec3 lateral = kX;            // level and of unit length, in the world; it may point to either side
  std::vector<bool> on_middle;  // for each bone
  std::vector<Pair> pairs;
};

// Twins are told by their own lengths and areas and by where they start, so the pose matters little.
// `forward`, level and in the world, is the way that the creature faces, if that is known.
Branches find_branches(const BoneGraph& graph, std::optional<Vec3> forward = {});

}  // namespace pinion
