#pragma once

#include "rig/common/instances/instance_set.h"

namespace pinion {

// One member's colours and marks, for each region: natural ones for skin, hair, eyes and fur, and for cloth any that go
// together. An animal that has no fur keeps near the colours of its kind.
std::vector<Dye> choose_dyes(std::span<const ColourRegion> regions, bool has_fur, const Member& member);

// Whether it goes on four legs, with no wings, in a colour that hair can have.
bool seems_furred(const Body& body, std::span<const ColourRegion> regions);

}  // namespace pinion
