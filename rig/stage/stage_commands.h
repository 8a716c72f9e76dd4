#pragma once

#include "rig/framework/command/command.h"

namespace pinion {

// Cameras, shots and other creatures.
std::vector<Command> shot_commands();
// Lights, the surface of props, render layers and compositing.
std::vector<Command> lighting_commands();

}  // namespace pinion
