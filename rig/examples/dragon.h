#pragma once

#include "rig/framework/document/document.h"

namespace pinion {

// A scaled dragon with feathered wings, a mane and a ridge of spines, and the clips `bend` and `hackles`.
Document make_dragon();

}  // namespace pinion
