#pragma once

#include "rig/wing/wing.h"

namespace pinion {

// Generated feathers on the wing arms and the tail, with their controls, the fold and the flight clips.
Assembly build_feathered_wings(const Wings& wings, const BuildContext& context);

}  // namespace pinion
