#pragma once

#include "rig/framework/document/document.h"

namespace pinion {

// The meshes bound to a template's parts, with guides placed as the meshes were made. Parts with no guides given are
// left out, and the wings' flesh is left to the wing feature. The body's id is "body".
Document posed_template(const std::string& shape, std::vector<MeshItem> meshes,
                        const std::map<Id, std::vector<Vec3>>& guides);

}  // namespace pinion
