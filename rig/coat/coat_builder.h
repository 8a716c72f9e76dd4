#pragma once

#include "rig/coat/coat_feature.h"

namespace pinion {

Assembly build_coat(const Groom& groom, const BuildContext& context);

}  // namespace pinion
