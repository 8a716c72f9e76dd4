#pragma once

#include "rig/wing/membrane/panels.h"

namespace pinion::kept {

// The fold of a bat or a dragon: the elbow goes back, the wrist stands above the shoulder, and the fingers close and
// hang back along the flank. It is the pose nearest to that one in which the bones clear the body and the floor,
// and do not pull the skin.
BoneFold fold_membrane(const KeptWing& wing, const Panels& panels, const Body& body, const Settings& settings);

}  // namespace pinion::kept
