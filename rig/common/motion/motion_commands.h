#pragma once

#include "rig/framework/command/command.h"

namespace pinion {

std::vector<Command> motion_commands();

}  // namespace pinion
