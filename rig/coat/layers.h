#pragma once

#include "rig/coat/coat.h"
#include "rig/coat/coat_feature.h"

namespace pinion {

// Lifts a coat's feathers clear of the shorter ones of the coats that it was added over, and notes which each rests on,
// so that it rises when they do.
void lay_over_earlier_coats(Coat& coat, const Groom& groom, const BuildContext& context);

}  // namespace pinion
