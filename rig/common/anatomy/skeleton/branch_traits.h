#pragma once

#include "rig/common/anatomy/skeleton/branches.h"

namespace pinion {

// What a pair of branches is like, whichever end of the creature is its head: the mean of the two.
// Unless a unit is given, 0 is "not at all" and 1 is "clearly".
struct BranchTraits {
  Vec3 start{0};       // in the world, on the middle line
  Vec3 run{0};         // from there to its end, in its own lengths, with the sideways part left out
  float length = 0;    // of the creature's size
  float area = 0;      // of one, as a share of the skin
  float bones = 0;     // how many deform, along its longest chain
  float segments = 0;  // its length over that of its longest bone: about 3 for a leg, and more for a tentacle
  float outward = 0;   // the sideways part of `run`
  float flat = 0;
  float digits = 0;                // it ends in fingers or toes
  float support = 0;               // it reaches the ground, at rest and through the clips
  float beat = 0;                  // the clips swing it up and down
  float flies = 0;                 // by the names of the creature's clips
  float swims = 0;                 // likewise, if it does not walk too
  Vec3 toe{0};                     // in the world: the level part of the direction of its last bone
  Vec3 trail{0};                   // in the world: from its bones to the middle of its skin, in its own lengths
  float side_by_name = 0;          // 1 if the names call the side towards `lateral` left, and -1 if right
  NameHint hint = NameHint::none;  // the most common in its chain
  std::optional<PartKind> marked;
};

// For each of `branches.pairs`.
std::vector<BranchTraits> measure_limbs(const SkeletonEvidence& evidence, const BoneGraph& graph,
                                        const Branches& branches);

// The hint that most of these bones' names give, among those that name a part.
NameHint common_hint(const BoneGraph& graph, std::span<const int> bones);

}  // namespace pinion
