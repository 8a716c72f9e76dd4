#pragma once

#include "rig/modules.h"

namespace pinion {

// The coat module: feathers, scales, quills or fur anchored to the skin, and the controls that raise them.
Assembly build_coat(const ModuleContext& context);
std::vector<Setting> coat_settings();

// The role in `Module::tweaks` whose mesh, if any, stands in for the built-in piece.
inline constexpr auto kWholeCoat = "all";

}  // namespace pinion
