#pragma once

#include "rig/common/anatomy/fit.h"
#include "rig/common/anatomy/skeleton/reading.h"

namespace pinion {

// Cuts the graph into the parts that the reading gives it, and names them.
BodyFit parts_of_reading(const SkeletonEvidence& evidence, const BoneGraph& graph, const Branches& branches,
                         const SkeletonReading& reading);

}  // namespace pinion
