#pragma once

#include "core/binding/claims.h"

// What binding does with the pieces of a mesh that are not joined to its body.
namespace pinion {

// Links, between points, that join each piece with no bone to the piece that it lies closest on, and so in the end to
// one that has a bone: a fingertip's segment to its finger, and not to the thigh beside it.
std::vector<std::array<int, 2>> seat_covers(const SkinVolume& volume, const ClaimedSurface& surface);

// On a piece such as an armour plate, the joints that claim most of it gain on the rest.
void favour_majorities(ClaimedSurface& surface);

// Pieces that touch or overlap, such as clothes and feather cards, are linked to the larger piece beneath them.
void tie_pieces(const SkinVolume& volume, ClaimedSurface& surface);

// Eyes, teeth and shell segments: a piece under `largest` across, or one that is nearly all one joint's, gets the same
// weights throughout. `areas` and `weights` are for each vertex.
void stiffen_pieces(const SkinVolume& volume, const ClaimedSurface& surface, std::span<const float> areas,
                    float largest, Weights& weights);

}  // namespace pinion
