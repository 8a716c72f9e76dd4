#pragma once

#include "rig/framework/command/command.h"

namespace pinion {

// The commands that pose.
std::vector<Command> pose_commands();

}  // namespace pinion
