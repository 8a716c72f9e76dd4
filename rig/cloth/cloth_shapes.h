#pragma once

#include "rig/cloth/cloth_feature.h"
#include "rig/cloth/surroundings.h"

namespace pinion {

// Fills in the rest of a cloth from its frames: a blendshape for each frame that those around it cannot stand for
// within `error` metres. The frames become what the blendshapes show.
void turn_into_shapes(SimulatedCloth& cloth, const Scene& scene, const Surroundings& around, float error);

}  // namespace pinion
