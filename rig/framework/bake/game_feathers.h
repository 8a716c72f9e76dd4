#pragma once

#include "rig/framework/bake/baked_scene.h"

namespace pinion {

// Gives the meshes one material between them, and real back faces: FBX cannot say that a material is two-sided.
void make_game_feathers(std::span<BakedScene::Mesh* const> meshes);

}  // namespace pinion
