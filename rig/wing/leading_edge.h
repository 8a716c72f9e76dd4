#pragma once

#include "rig/framework/scene/assembly.h"
#include "rig/wing/layout.h"
#include "rig/wing/wing.h"

namespace pinion {

// Adds the skin that runs from the foremost feathers' quills down to the arm and the trunk, from the root to the wrist.
// It follows those quills, and so closes the front of the stack however far that has risen.
void add_leading_edge(const Wings& wings, const Body& body, const WingAnatomy& anatomy, const WingAnatomy::Wing& wing,
                      const Layout& layout, const Material& material, Assembly& out);

}  // namespace pinion
