#pragma once

#include "rig/framework/command/command.h"

namespace pinion {

std::vector<Command> crowd_commands();

}  // namespace pinion
