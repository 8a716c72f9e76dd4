#pragma once

#include "rig/cloth/cloth_feature.h"

namespace pinion {

// Makes a mesh cloth, or gives the cloth that it is already.
Id add_cloth(Document& document, const Id& mesh);
// Null if the mesh is not cloth.
const Cloth* cloth_of(const Document& document, const Id& mesh);

}  // namespace pinion
