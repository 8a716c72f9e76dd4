#pragma once

#include "rig/framework/document/document.h"

namespace pinion {

// A tarantula 16 cm across, rigged, with the body "body".
Document make_spider();
// The same, crossing the floor, a wall and the ceiling of an open-sided box in the clip `walk`.
Document make_walking_spider();

}  // namespace pinion
