#pragma once

#include "io/files.h"
#include "rig/framework/document/document.h"

namespace pinion {

// Numbered models of one topology, such as a simulation's, as one mesh with a blendshape for each and the clip
// "sequence", at one model a frame. `{}` in the pattern stands for the number.
Document import_sequence(const FilePath& pattern, Notes& notes);

}  // namespace pinion
