#pragma once

#include "core/math.h"

namespace pinion {

// The rotation that best takes points to where they are now, from the sum of now · restᵀ about their middles.
Quat best_turn(const Mat3& moments);

}  // namespace pinion
