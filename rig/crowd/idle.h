#pragma once

#include "rig/common/instances/prototype.h"

namespace pinion {

// Gives a creature that has a skeleton, and no clip to wait in, several in which it stands at ease, breathes and looks
// about.
void add_idles(Prototype& prototype);

inline bool is_generated_idle(const std::string& clip) { return clip.starts_with("at_ease_"); }

}  // namespace pinion
