#pragma once

#include "rig/framework/command/command.h"

namespace pinion {

std::vector<Command> swarm_commands();

}  // namespace pinion
