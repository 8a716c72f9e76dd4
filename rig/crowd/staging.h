#pragma once

#include "rig/common/instances/instance_set.h"
#include "rig/crowd/crowd_feature.h"

namespace pinion {

class Ground;

// Members that play their prototype's clips: in a grid, scattered, or along the crowd's path.
// Throws, naming it, for a clip that a prototype lacks.
std::shared_ptr<const InstanceMotion> stage_crowd(const Crowd& crowd, const InstanceSet& instances,
                                                  std::shared_ptr<const Ground> ground);

// What one member plays; an empty name is the rest pose.
struct Role {
  std::string clip;
  float phase = 0;  // a share of the clip
  float speed = 1;
};
Role role_of(const Crowd& crowd, const InstanceSet& instances, int member);

}  // namespace pinion
