#pragma once

#include "rig/wing/kept/kept_wing.h"

namespace pinion::kept {

// A modelled wing's sheet has the root's rib, these up to and at the wrist, and these on the hand.
inline constexpr int kArmRibs = 4, kHandRibs = 5;

// Sets the sheet's offsets for each step of the fold. Whatever the bones do, the ribs close like a fan and come to lie
// on the flank in their order, so the wing's texture is narrowed but never doubled over.
void lay_fan_on_flank(KeptWing& wing, const Settings& settings);

}  // namespace pinion::kept
