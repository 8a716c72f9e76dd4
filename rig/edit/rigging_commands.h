#pragma once

#include "rig/framework/command/command.h"

namespace pinion {

// The commands that rig by hand.
std::vector<Command> rigging_commands();

}  // namespace pinion
