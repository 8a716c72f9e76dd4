#pragma once

#include "rig/wing/wing.h"

namespace pinion {

// Wings whose mesh is kept, or grown as one skin: membranes, and the artist's own feathered wings.
Assembly build_kept_wings(const Wings& wings, const BuildContext& context);

}  // namespace pinion
