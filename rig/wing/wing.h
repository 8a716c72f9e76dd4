#pragma once

#include "rig/common/anatomy/body.h"
#include "rig/common/instances/tweak.h"
#include "rig/framework/scene/steps.h"

namespace pinion {

// What covers a body's wing arms, with its controls, the fold and the flight clips.
struct Wings : Feature {
  std::map<std::string, Tweak> tweaks;   // by role; kept while the role does not exist
  std::map<std::string, Image> pattern;  // the model's markings, for each group of feathers; see pattern.h
  bool operator==(const Wings&) const = default;
};
FeatureKind wing_kind();

// The setting `wing.kind`: generated feathers, skin between fingers, or the artist's own feathered wing.
enum class WingCover { feathers, membrane, modelled };
inline constexpr std::array kWingCoverNames{"feathers", "membrane", "modelled"};
inline WingCover cover_of(const SettingValues& settings) {
  return static_cast<WingCover>(index_of(kWingCoverNames, Settings(settings).choice("wing.kind")));
}

inline constexpr float kFullFold = 10;

std::vector<Setting> wing_settings();
SettingValues wing_preset(const Wings& wings);

// The ids of what it generates. The middle control moves both wings; `role` is like "primary_03_L".
inline Id wing_control_id(const Wings& wings, Side side) { return wings.id + "/wing_ctl" + suffix_of(side); }
inline Id tail_control_id(const Wings& wings) { return wings.id + "/tail_fan_ctl"; }
inline Id feather_control_id(const Wings& wings, const std::string& role) { return wings.id + "/feather/" + role; }

// Adds `wings_ctl`, whose fold drives that of each wing and tail that `out` has.
void add_both_wings_control(const Wings& wings, const Id& chest, const Transform& in_world, float size, Assembly& out);

}  // namespace pinion
