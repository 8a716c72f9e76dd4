#pragma once

#include "rig/common/instances/variation.h"
#include "rig/framework/scene/steps.h"

namespace pinion {

// Many copies of a creature that steer around each other, on the terrain or in the air.
struct Swarm : Population {
  bool operator==(const Swarm&) const = default;
};
FeatureKind swarm_kind();

bool takes_to_the_air(const Simulation& simulation, const Swarm& swarm);

}  // namespace pinion
