#pragma once

#include "rig/modules.h"

namespace pinion {

// The wing module: feathers on a body's wing arms, their controls, the fold and the flight clips.
Assembly build_wings(const ModuleContext& context);
std::vector<Setting> wing_settings();
// The module's own settings over its preset's.
SettingValues resolved_wing_settings(const Module& wings);

// The ids of what it generates. The middle control moves both wings; `role` is like "primary_03_L".
inline Id wing_control_id(const Module& wings, Side side) { return wings.id + "/wing_ctl" + suffix_of(side); }
inline Id tail_control_id(const Module& wings) { return wings.id + "/tail_fan_ctl"; }
inline Id feather_control_id(const Module& wings, const std::string& role) { return wings.id + "/feather/" + role; }

}  // namespace pinion
