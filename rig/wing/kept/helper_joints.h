#pragma once

#include "rig/wing/kept/kept_wing.h"
#include "rig/wing/wing.h"

namespace pinion::kept {

// Adds the joints of a wing's knots and cards with the operation that poses them, and binds `meshes` to them.
// `lift_dials` are channels of the wing's control, for `SheetDials::lifts`; `at_rest` has the dials' initial values.
void add_helper_joints(const Wings& wings, KeptWing& wing, std::span<const char* const> lift_dials,
                       const SheetDials& at_rest, std::vector<MeshItem>& meshes, Assembly& out);

}  // namespace pinion::kept
