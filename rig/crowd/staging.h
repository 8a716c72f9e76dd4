#pragma once

#include "rig/common/instances/instance_set.h"
#include "rig/crowd/crowd_feature.h"

namespace pinion {

// Gives the members their motion: they play their prototype's clips in a grid, scattered, or along the crowd's path.
// The crowds that the scene has already are moved again with them, so that all keep out of each other's way.
// Throws, naming it, for a clip that a prototype lacks.
void stage_crowd(const Crowd& crowd, const Simulation& simulation, InstanceSet& instances);

}  // namespace pinion
