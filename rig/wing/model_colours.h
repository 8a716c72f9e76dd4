#pragma once

#include "rig/wing/wing_anatomy.h"

namespace pinion {

// The `wing.colour` settings that match a modelled wing and tail, from their textures and vertex colours.
SettingValues model_colours(const WingAnatomy& anatomy, const std::vector<MeshItem>& meshes);

}  // namespace pinion
