#pragma once

#include "rig/common/anatomy/body.h"
#include "rig/common/instances/tweak.h"
#include "rig/framework/scene/steps.h"

namespace pinion {

// Feathers on a body's wing arms, their controls, the fold and the flight clips.
struct Wings : Feature {
  std::map<std::string, Tweak> tweaks;  // by role; kept while the role does not exist
  bool operator==(const Wings&) const = default;
};
FeatureKind wing_kind();

std::vector<Setting> wing_settings();
SettingValues wing_preset(const Wings& wings);

// The ids of what it generates. The middle control moves both wings; `role` is like "primary_03_L".
inline Id wing_control_id(const Wings& wings, Side side) { return wings.id + "/wing_ctl" + suffix_of(side); }
inline Id tail_control_id(const Wings& wings) { return wings.id + "/tail_fan_ctl"; }
inline Id feather_control_id(const Wings& wings, const std::string& role) { return wings.id + "/feather/" + role; }

}  // namespace pinion
