#pragma once

#include "rig/common/anatomy/shape/limb.h"

namespace pinion::fitting {

// The centre lines, from knuckle to tip, of the fingers or toes beyond `wrist`, most prominent first. The hand is
// read again in finer patches than the body was. Fewer than two are a mitten or a hoof.
std::vector<std::vector<Vec3>> find_digits(const BodySurface& body, const Limb& limb, Vec3 wrist);

}  // namespace pinion::fitting
