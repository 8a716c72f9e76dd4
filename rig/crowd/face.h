#pragma once

#include "rig/common/anatomy/body.h"
#include "rig/common/instances/variation.h"
#include "rig/framework/scene/scene.h"

namespace pinion {

// Whether a character has a face to fit: it is an upright biped, or has blendshapes that are named like a face's.
bool seems_to_have_face(const Scene& scene, const Body* body, const std::vector<Id>& meshes);

// The sets "face", from the shape of the head alone, and for a biped "body". `body` is null if there is no skeleton;
// the character then faces +Z with its head at the top.
std::vector<ShapeFeature> fit_features(const Scene& scene, const Body* body, const std::vector<Id>& meshes);

}  // namespace pinion
