#pragma once

#include "io/files.h"
#include "rig/framework/document/document.h"

namespace pinion {

// Any model that Assimp reads, in metres with Y up. `bytes` are the file's own.
Document import_model(const FilePath& path, std::string_view bytes, Notes& notes);

}  // namespace pinion
