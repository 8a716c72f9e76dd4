#pragma once

#include "rig/common/anatomy/fit.h"
#include "rig/framework/scene/scene.h"

namespace pinion {

// Tells spine, neck, tail, limbs and sides in the skeleton below the node `top`, from its structure and geometry.
// Names are hints only. `meshes` are those bound to it, if any. No parts if it has no bone.
BodyFit recognise_roles(const Scene& scene, int top, const std::vector<MeshItem>& meshes);

}  // namespace pinion
