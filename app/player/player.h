#pragma once

#include "rig/framework/scene/scene.h"

namespace pinion {

struct PlayerStart {
  std::string title;
  std::string clip;   // or a shot; empty for the first
  bool once = false;  // close when it has played to its end
};

// A light window with a list of shots and clips, and a scrubber. Gives how many frames it drew.
int run_player(const Document& document, const Scene& scene, const PlayerStart& start);

}  // namespace pinion
