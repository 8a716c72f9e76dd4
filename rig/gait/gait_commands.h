#pragma once

#include "rig/framework/command/command.h"

namespace pinion {

std::vector<Command> gait_commands();

}  // namespace pinion
