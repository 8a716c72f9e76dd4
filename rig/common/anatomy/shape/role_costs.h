#pragma once

#include "rig/common/anatomy/shape/limb_roles.h"

namespace pinion::fitting {

// What the template says about how its limbs are used.
struct Habits {
  bool flies = false;    // its legs may be tucked up or dangle
  bool slender = false;  // its legs sprawl, and its arms are claws that may rest on the ground
};

// What tells against taking the limbs for this role, or for an ornament if there is none.
Evidence role_evidence(const LimbTraits& limb, std::optional<PartKind> role, Habits habits);

}  // namespace pinion::fitting
