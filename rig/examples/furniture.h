#pragma once

#include "rig/framework/document/document.h"

namespace pinion {

// A room 4 m wide, whose window is in the wall at z = -2, with a bed below it. Meshes have their names for ids, and
// those that can be walked on start with "ground".
void add_furnished_room(Document& document);
// Moonlight's way through the branches of a bare tree.
Image branches_gobo();

}  // namespace pinion
