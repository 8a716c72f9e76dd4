#pragma once

#include "rig/framework/command/command.h"

namespace pinion {

// The commands on single members of a crowd.
std::vector<Command> member_commands();

}  // namespace pinion
