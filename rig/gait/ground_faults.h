#pragma once

#include "rig/framework/check/check.h"

namespace pinion {

// Paths that cannot be crossed, and bones of legs and trunks that pass through the terrain in a clip that walks.
// It reads the posed joints, so it also sees what the animator's own keys do.
void check_walks(const Document& document, const Scene& scene, std::vector<Finding>& findings);

}  // namespace pinion
