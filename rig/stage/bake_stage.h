#pragma once

#include "rig/framework/bake/bake_step.h"

namespace pinion {

// Adds a node at the top for each camera and light, keyed on every frame of the clips that move it.
void bake_stage(const BakeStep& step);

}  // namespace pinion
