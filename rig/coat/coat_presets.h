#pragma once

#include "rig/coat/coat_feature.h"

namespace pinion {

std::vector<Setting> coat_settings();

// The values of the chosen preset in resources/coats. `automatic` is the one that suits the creature, or if the artist
// has chosen another kind of piece, the usual one of that kind.
SettingValues coat_preset(const Groom& groom);

}  // namespace pinion
