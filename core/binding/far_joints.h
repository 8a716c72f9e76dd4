#pragma once

#include "core/binding/claims.h"

// Where joints that are far apart in the skeleton claim skin side by side, that skin would tear as they move.
// `size` is the model's.
namespace pinion {

// A hand beside a thigh claims a patch of it that no chain of neighbouring claims leads to. Such claims give
// way to those around them. `bridges` are links between points of different pieces that count as one surface.
void drop_stray_claims(const JointTree& tree, float size, std::span<const std::array<int, 2>> bridges,
                       ClaimedSurface& surface);

// Cloth that hangs between limbs has a true border between them. Around it, claims go to the limbs' upper bones, and
// hold so loosely that the blend is about as wide as the limbs can part there.
void loosen_hanging_cloth(const JointTree& tree, float size, ClaimedSurface& surface);

}  // namespace pinion
