#pragma once

#include "io/files.h"
#include "rig/framework/scene/scene.h"

namespace pinion {

// Writes the anchors of the coats that export as joints, as JSON, and beside it NAME_blender.py and NAME_maya.py,
// which tie an export's feather joints to its skin again. Throws if there is no such coat.
void write_anchors(const Document& document, const Scene& scene, const FilePath& path);

}  // namespace pinion
