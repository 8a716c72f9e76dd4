#pragma once

#include "rig/common/anatomy/fit.h"

#include "rig/common/anatomy/skeleton/evidence.h"

namespace pinion {

// Finds the parts of an imported skeleton or a motion. Shape, skin, names and clips are all evidence, and none is
// needed; hints bind. A part's joints need not be each other's children in the file: see `rehung_joints`.
// There are no parts if the skeleton has no extent. Throws if a mark is far from the skeleton, or there is no such
// reading.
BodyFit read_skeleton(const SkeletonEvidence& evidence, const FitHints& hints = {});

}  // namespace pinion
