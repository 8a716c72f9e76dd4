#pragma once

#include "core/schedule/rig.h"

namespace pinion {

// Orders the rig's work by its dependencies. Throws on a cycle, naming its members.
std::vector<Step> schedule(const Rig& rig);
// Only the work that the world transforms of these nodes need.
std::vector<Step> schedule_for(const Rig& rig, std::span<const int> nodes);

}  // namespace pinion
