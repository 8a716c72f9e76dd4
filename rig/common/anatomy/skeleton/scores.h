#pragma once

#include "rig/common/anatomy/skeleton/branch_traits.h"

// How much the evidence favours each piece of a reading. Scores add up, and are rough natural logarithms of odds: 1 is
// a hint, 3 is strong evidence, and 5 settles the matter unless much else disagrees.
namespace pinion {

// What a pair of branches can be taken for. `lesser` is anything that is no limb: ears, hair, a skirt's chains.
enum class BranchRole { lesser, leg, arm, wing, fin, tentacle };
inline constexpr int kBranchRoles = 6;
using RoleScores = std::array<float, kBranchRoles>;
using RoleCounts = std::array<int, kBranchRoles>;  // of pairs

BranchRole branch_role_of(PartKind kind);
PartKind part_kind_of(BranchRole role);  // `digit` for a lesser one

// One guess at which way round a creature is.
struct Heading {
  int head = 0;       // a bone of the middle line
  Vec3 forward = kZ;  // level, in the world
};

float score_heading(const BoneGraph& graph, const Branches& branches, std::span<const BranchTraits> limbs,
                    const Heading& heading);
// For each pair.
std::vector<RoleScores> score_roles(const BoneGraph& graph, const Branches& branches,
                                    std::span<const BranchTraits> limbs, const Heading& heading);
// How usual it is for a creature to have these limbs. Counts above `kCountsToldApart` make no difference.
float score_body_plan(const RoleCounts& counts);
inline constexpr RoleCounts kCountsToldApart{0, 3, 3, 3, 5, 3};

}  // namespace pinion
