#pragma once

#include "rig/framework/command/command.h"

namespace pinion {

// The commands on models, items, creatures and features as wholes.
std::vector<Command> scene_commands();

}  // namespace pinion
