#pragma once

#include "rig/framework/document/document.h"

namespace pinion {

// A model's mesh with the most polygons, frozen where it stands at rest. `name` is for the error if it has none.
MeshItem largest_mesh(const Document& model, const std::string& name);

}  // namespace pinion
