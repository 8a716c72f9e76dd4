#pragma once

#include "rig/wing/kept/kept_wing.h"

namespace pinion::kept {

std::vector<Setting> membrane_settings();

// The skeleton's fingers that hold up the membrane, as against thumbs and claws.
std::vector<int> spar_fingers(const KeptWing& wing);

// Lays a sheet over the panels between the fingers, and finds how the bones fold.
void shape_membrane(KeptWing& wing, const Body& body, const Settings& settings);

}  // namespace pinion::kept
