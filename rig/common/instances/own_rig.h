#pragma once

#include "rig/common/instances/instance_set.h"

namespace pinion {

// A document of one member at its own origin: its base's rig, wings, coats and clips, in its shape and colours.
// Throws if the member has left already.
Document member_with_own_rig(const Document& document, const Scene& scene, const InstanceSet& instances, int member);

}  // namespace pinion
