#pragma once

#include "rig/wing/kept/kept_wing.h"
#include "rig/wing/wing.h"

namespace pinion::kept {

// Adds fingers with FK controls, fanned from the wrist of a wing that has none. They reach the edge of its skin; or if
// it has no skin, they are as long as a bat's.
std::vector<FingerChain> add_fingers(const Wings& wings, const KeptWing& wing, const Settings& settings, Assembly& out);

// Gives each finger that holds up the membrane a goal, a pole and a switch, as the body gives a limb.
std::vector<IkHandles> add_finger_ik(const Wings& wings, const KeptWing& wing, Assembly& out);

}  // namespace pinion::kept
