#pragma once

#include "rig/wing/kept/wing_skin.h"

namespace pinion::kept {

// An edge stretches where its ends have unlike weights on joints that part, as round a wrist that folds right back.
// This evens out the weights along each edge of the wing that is too long in any of the poses, which spreads the bend
// over more of the skin. Other weights stay as they are. The first pose is the spread one, in which an edge may be
// shorter than it was modelled.
void ease_weights(const WingSkeleton& skeleton, const WingSkin& skin, std::span<const Motions> poses, int influences,
                  Weights& weights);

}  // namespace pinion::kept
