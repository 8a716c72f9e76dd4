#pragma once

#include "io/files.h"
#include "rig/framework/command/command.h"
#include "rig/framework/document/document.h"

namespace pinion {

// As `open_document`, but a model is read by another process, so that a crash in an importer costs no open work.
// That is the program `pinion` beside this one, or the one that PINION_IMPORTER names.
Document open_apart(const FilePath& path, Notes& notes);

// For commands: as `local_files`, but models are opened apart.
const FileReaders& files_apart();

}  // namespace pinion
