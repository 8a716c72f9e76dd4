#pragma once

#include "rig/common/instances/instance_set.h"
#include "rig/crowd/crowd_feature.h"
#include "rig/swarm/swarm_feature.h"

namespace pinion {

// Gives `instances` its types, and a set of variants and a player for each character that they are made from. Gives
// each type's set. `swarm` is the one that steers the crowd, or null.
std::vector<int> add_variant_sets(const Crowd& crowd, const Simulation& simulation, const Swarm* swarm,
                                  InstanceSet& instances);

}  // namespace pinion
