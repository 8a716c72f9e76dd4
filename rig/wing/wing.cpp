#include "rig/wing/wing.h"

#include "rig/wing/feather_faults.h"
#include "rig/wing/feathered_wings.h"
#include "rig/wing/kept_wings.h"
#include "rig/wing/membrane/membrane.h"
#include "rig/wing/wing_commands.h"
#include "rig/wing/wing_covers.h"

namespace pinion {
namespace {

std::vector<Setting> settings_of_every_cover() {
  std::vector<Setting> settings{
      Setting::choice("wing.kind", "Kind", {kWingCoverNames.begin(), kWingCoverNames.end()},
                      "Generated feathers; skin between fingers; or the model's own feathered wing. Unless it or a "
                      "preset is given, new wings are membranes if the model's are, and otherwise feathers")};
  append(settings, wing_settings());
  append(settings, kept::membrane_settings());
  return settings;
}

Assembly build_wings(const Wings& wings, const BuildContext& context) {
  return cover_of(wings.settings) == WingCover::feathers ? build_feathered_wings(wings, context)
                                                         : build_kept_wings(wings, context);
}

}  // namespace

void fields(Wings& wings, Fields& f) {
  fields(static_cast<Feature&>(wings), f);
  f("tweaks", wings.tweaks);
  f("pattern", wings.pattern);
}

void add_both_wings_control(const Wings& wings, const Id& chest, const Transform& in_world, float size, Assembly& out) {
  const Id control = wing_control_id(wings, Side::centre);
  out.add_control(control, "wings_ctl", chest, in_world, ControlShape::cross, size, Side::centre).free_channels = 0;
  out.attributes.push_back(
      {{control, "fold"}, 0, 0, kFullFold, "Folds both wings and closes the tail: 0 is spread and 10 is folded"});
  const Curve alike({{0, 0, Interpolation::linear}, {kFullFold, kFullFold, Interpolation::linear}});
  for (const Id& each :
       {wing_control_id(wings, Side::left), wing_control_id(wings, Side::right), tail_control_id(wings)}) {
    if (out.find(each) != nullptr) out.drive({control, "fold"}, {each, "fold"}, alike);
  }
}

FeatureKind wing_kind() {
  return {.name = "wing",
          .noun = "pair of wings",
          .data = data_of<Wings>(),
          .settings = settings_of_every_cover(),
          .preset = wing_preset,
          .commands = wing_commands,
          .build = build_wings,
          .check = check_feathers,
          .follow_refit = refit_any_wings};
}

}  // namespace pinion
