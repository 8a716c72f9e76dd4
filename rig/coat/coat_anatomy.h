#pragma once

#include "rig/coat/coat_feature.h"

namespace pinion {

// Gives a coat the parts and the axes of the creature that it is on: those of its body, or else what its skeleton or
// its shape is read as. A mesh that is no creature, such as a sheet, leaves it with no parts.
void read_coat_anatomy(const Document& document, Groom& groom);

}  // namespace pinion
