#pragma once

#include "rig/framework/command/command.h"

namespace pinion {

std::vector<Command> cloth_commands();

}  // namespace pinion
