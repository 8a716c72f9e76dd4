#pragma once

#include "rig/framework/scene/scene.h"

namespace pinion {

// Fresh weights for a body's meshes, from its guides. Painted vertices keep theirs.
void bind_body(Document& document, const Scene& scene, const Id& body);

// Fresh weights for the skeleton that the meshes have, or else for all the scene's joints, ignoring the old weights.
// With no meshes given, for all of them.
void bind_meshes(Document& document, const Scene& scene, std::vector<Id> meshes, bool keep_painted = false);

// Throws, naming the mesh and what to do, unless there is a surface to rig.
void require_surface(const std::vector<MeshItem>& meshes);

std::vector<Setting> bind_settings();

}  // namespace pinion
