#pragma once

#include "rig/framework/bake/bake_step.h"

namespace pinion {

// Adds each coat as meshes, on joints of their own or on the skin's.
void bake_coats(const BakeStep& step);

}  // namespace pinion
