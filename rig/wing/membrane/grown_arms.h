#pragma once

#include "rig/common/anatomy/body.h"
#include "rig/framework/scene/scene.h"

// Edits that prepare a creature with no wings for membranes.
namespace pinion::kept {

// Adds a pair of arms behind the shoulders, with a bat's proportions, long enough to look as if they could lift it.
void add_membrane_arms(const Document& document, const Scene& scene, Body& body);

// The settings that colour a grown wing to match these meshes.
SettingValues membrane_colours(const std::vector<MeshItem>& meshes);

}  // namespace pinion::kept
