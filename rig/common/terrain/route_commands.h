#pragma once

#include "rig/common/terrain/terrain.h"
#include "rig/framework/command/command.h"

namespace pinion {

// The commands that every routed feature has, with names such as "gait_terrain". `choose` gives the one that is meant.
std::vector<Command> route_commands(const char* kind, const std::string& noun, const char* menu,
                                    Routed& (*choose)(Call&));
template <class Data>
Routed& chosen_routed(Call& call) {
  return call.feature<Data>();
}

// From 1. Throws if the route has no such point.
Waypoint& point_numbered(Routed& routed, int number);

}  // namespace pinion
