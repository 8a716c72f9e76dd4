#pragma once

#include "rig/wing/kept/kept_wing.h"

namespace pinion::kept {

// Separate feathers at the root are often bound to the trunk. On a wing that has such feathers, this makes them its
// own.
void claim_root_cards(KeptWing& wing);

// The wing's separate feathers: pieces of the mesh that are long, flat and small. Each is named for its group, and
// numbered from the wrist as a bird's are: primaries outwards, and secondaries and coverts inwards. The wing's sheet
// must have been laid.
std::vector<Card> find_cards(const KeptWing& wing);

}  // namespace pinion::kept
