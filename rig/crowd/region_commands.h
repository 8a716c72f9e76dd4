#pragma once

#include "rig/framework/command/command.h"

namespace pinion {

std::vector<Command> region_commands();

}  // namespace pinion
