#pragma once

#include "rig/modules.h"
#include "rig/wing/layout.h"

namespace pinion {

// The clips `fold`, `flap`, `glide` and `flex`, as ordinary keys on the controls, and the pose `perch`.
void add_flight_clips(const ModuleContext& context, const Anatomy& anatomy, const Layout& layout,
                      const Settings& settings, Assembly& out);

// Two legs at most, and a short tail.
bool is_bird_like(const Module& body);

}  // namespace pinion
