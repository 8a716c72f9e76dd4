#pragma once

#include "rig/wing/kept/kept_wing.h"

namespace pinion::kept {

// Lays a sheet over an artist's feathered wing, with ribs that run as flight feathers do: straight back from the arm,
// and fanned from the wrist. Folded, they lie side by side on the flank, the inner ones highest, as a bird's do.
void shape_modelled_wing(KeptWing& wing, const Settings& settings);

}  // namespace pinion::kept
