#pragma once

#include "rig/common/instances/variation.h"
#include "rig/framework/command/command.h"

namespace pinion {

// What swarms and crowds do with the arguments "place", "radius", "normal" and "on".
std::vector<Parameter> zone_parameters(const char* kind, std::vector<Parameter> others);
void add_zone(Call& call, Population& population, Zone::Kind kind);
// For the zone of any population.
Command zone_radius_command(const char* menu);

}  // namespace pinion
