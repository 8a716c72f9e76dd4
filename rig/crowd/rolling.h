#pragma once

#include "rig/common/instances/instance_set.h"
#include "rig/crowd/crowd_feature.h"

namespace pinion {

// The bounds in force for a trait: the type's, or else the crowd's, or else its own. Throws if they are upside down.
Bounds bounds_in(const Trait& trait, const Variation& variation, const MemberType* type);

// Every member is a function of the seed and its number, and of the unedited members before it, from which it keeps
// its distance. So neither the count nor an edit to one changes another. `breed_casts` gives each type's set of
// variants.
std::vector<Member> roll_members(const Crowd& crowd, std::span<const std::shared_ptr<const Variants>> variant_sets,
                                 std::span<const int> type_variants);

}  // namespace pinion
