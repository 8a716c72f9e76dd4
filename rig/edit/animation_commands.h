#pragma once

#include "rig/framework/command/command.h"

namespace pinion {

// The commands on clips, layers, keys and poses.
std::vector<Command> animation_commands();

}  // namespace pinion
