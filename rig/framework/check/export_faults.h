#pragma once

#include "rig/framework/check/check.h"

namespace pinion {

// What the document's target would lose or show wrongly: skinning, influences, shear, names, root motion and loops.
void check_export(const Document& document, const Scene& scene, std::vector<Finding>& findings);

}  // namespace pinion
