#pragma once

#include "rig/framework/command/command.h"

namespace pinion {

std::vector<Command> skin_commands();

}  // namespace pinion
