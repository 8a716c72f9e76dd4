#pragma once

#include "rig/common/anatomy/shape/limb_roles.h"

namespace pinion::fitting {

// What the template says about how its limbs are used.
struct Habits {
  bool flies = false;    // its legs may be tucked up or dangle
  bool slender = false;  // its legs sprawl, and its arms are claws that may rest on the ground
};

// The cost of taking the limbs for this role.
float role_cost(const LimbTraits& limb, PartKind role, Habits habits);
// The cost of giving them none.
float ornament_cost(const LimbTraits& limb);

}  // namespace pinion::fitting
