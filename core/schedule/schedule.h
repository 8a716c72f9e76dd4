#pragma once

#include "core/schedule/rig.h"

namespace pinion {

// Orders the rig's work by its dependencies. Throws on a cycle, naming its members.
std::vector<Step> schedule(const Rig& rig);

}  // namespace pinion
