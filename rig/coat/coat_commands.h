#pragma once

#include "rig/framework/command/command.h"

namespace pinion {

std::vector<Command> coat_commands();

}  // namespace pinion
