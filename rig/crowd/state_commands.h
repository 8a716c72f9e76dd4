#pragma once

#include "rig/framework/command/command.h"

namespace pinion {

std::vector<Command> state_commands();

}  // namespace pinion
