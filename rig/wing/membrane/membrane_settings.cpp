#include "rig/wing/membrane/membrane.h"

namespace pinion::kept {

std::vector<Setting> membrane_settings() {
  return {
      Setting::number("wing.membrane.pleats", "Pleats", 1, 0, 2, "times", "How deeply a panel folds as it gathers"),
      Setting::integer("wing.membrane.fingers", "Fingers", 3, 1, 6, "behind the leading one",
                       "For a wing that has none: a grown one, or one whose skeleton lacks them"),
      Setting::number("wing.membrane.scallop", "Scallop", 0.5, 0, 1, "",
                      "Of a grown wing: how deeply the trailing edge is cut between the fingers"),
      Setting::number("wing.membrane.join", "Join", 0.9, 0.2, 1.5, "0 shoulder, 1 hips",
                      "Of a grown wing: where the trailing edge meets the body"),
      Setting::colour("wing.membrane.colour", "Skin", {0.55, 0.33, 0.3}, "Of a grown wing: the membrane"),
      Setting::colour("wing.membrane.bone_colour", "Bones", {0.3, 0.22, 0.2}, "Of a grown wing: the arm and fingers"),
  };
}

}  // namespace pinion::kept
