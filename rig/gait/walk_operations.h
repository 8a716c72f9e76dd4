#pragma once

#include "rig/gait/gait_feature.h"

namespace pinion {

// Makes the rig play a walk. The body is moved before every control, so the animator's keys add on top; the legs are
// solved after them all, so the feet stay planted under those keys.
void add_walk_operations(const std::shared_ptr<const PlannedWalk>& plan, const Body& body, const Pose& still,
                         const Scene& scene, Rig& rig);

}  // namespace pinion
