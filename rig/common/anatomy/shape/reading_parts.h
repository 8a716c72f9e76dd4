#pragma once

#include "rig/common/anatomy/shape/doubts.h"

namespace pinion::fitting {

// The parts of a reading, parents first, with guides in the world and names from its template. If the template
// `is_named`, each of its parts that is not optional is there, placed as on the typical creature and doubtful where the
// mesh has none.
std::vector<Part> parts_of(const BodySurface& body, const Reading& reading, const Doubts& doubts, bool is_named);

}  // namespace pinion::fitting
