#pragma once

#include "rig/framework/command/command.h"

namespace pinion {

std::vector<Command> wing_commands();

}  // namespace pinion
