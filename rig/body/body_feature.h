#pragma once

#include "rig/common/anatomy/body.h"
#include "rig/framework/document/feature_kind.h"

namespace pinion {

// Joints from guides, or an imported skeleton's own, and the animator's controls on them.
FeatureKind body_kind();

}  // namespace pinion
