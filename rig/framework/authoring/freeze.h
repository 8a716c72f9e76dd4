#pragma once

#include "rig/framework/scene/scene.h"

namespace pinion {

// Turns what a feature makes into plain meshes, joints and keys, and removes it. Whatever is built on it is frozen too.
// Every clip then moves as it did. The members of a crowd or a swarm take the place of the creature that they copy.
// Throws for a camera or a light, which make nothing of the kind.
void freeze(Document& document, const Scene& scene, const Id& feature, Notes& notes);

}  // namespace pinion
