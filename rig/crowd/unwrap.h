#pragma once

#include "core/mesh/mesh.h"

namespace pinion {

// Gives a mesh UVs that are fit for generated marks: neighbouring polygons that face along one axis make a chart, which
// is projected along it, and the charts are packed on shelves at one scale.
void unwrap_by_axes(Mesh& mesh);

}  // namespace pinion
