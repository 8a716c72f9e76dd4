#pragma once

#include "core/shape/patches.h"

namespace pinion {

// Cuts the links where a surface is fused to itself, as a scanned hand is to the hip that it rests on. That makes a
// handle: a thin stretch that is joined to the rest at both ends. A limb hangs from its upper end (along `up`), so the
// lower is cut; a handle whose ends are level is two limbs that meet, and is cut in the middle. No piece comes apart.
void cut_fused_contacts(PatchGraph& graph, Vec3 up);

}  // namespace pinion
