#pragma once

#include "rig/common/anatomy/body.h"
#include "rig/framework/scene/steps.h"
#include "rig/wing/layout.h"

namespace pinion {

// The clips `fold`, `flap`, `glide` and `flex`, as ordinary keys on the controls, and the pose `perch`.
void add_flight_clips(const BuildContext& context, const WingAnatomy& anatomy, const Layout& layout,
                      const Settings& settings, Assembly& out);

// Two legs at most, and a short tail.
bool is_bird_like(const Body& body);

}  // namespace pinion
