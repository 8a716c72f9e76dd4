#include "rig/wing/wing.h"

#include "rig/wing/feather_faults.h"
#include "rig/wing/feathered_wings.h"
#include "rig/wing/wing_commands.h"
#include "rig/wing/wing_edits.h"

namespace pinion {

void fields(Wings& wings, Fields& f) {
  fields(static_cast<Feature&>(wings), f);
  f("tweaks", wings.tweaks);
}

FeatureKind wing_kind() {
  return {.name = "wing",
          .noun = "pair of wings",
          .data = data_of<Wings>(),
          .settings = wing_settings(),
          .preset = wing_preset,
          .commands = wing_commands,
          .build = build_feathered_wings,
          .check = check_feathers,
          .follow_refit = refit_wings};
}

}  // namespace pinion
