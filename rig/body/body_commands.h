#pragma once

#include "rig/framework/command/command.h"

namespace pinion {

std::vector<Command> body_commands();

// The creature for a command that needs a skeleton, so that props are passed over.
Id rigged_creature(Call& call);

}  // namespace pinion
