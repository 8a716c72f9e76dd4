#pragma once

#include "io/files.h"
#include "rig/framework/document/document.h"

namespace pinion {

// A model's picture, from `embedded` or else from the file that it names, which may have moved to the model's side.
// One that is missing, or is no picture, gives an empty image and a note.
Image load_texture(const FilePath& model, std::string reference, std::string embedded, Notes& notes);

}  // namespace pinion
