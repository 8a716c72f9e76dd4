#pragma once

#include "io/files.h"
#include "rig/edit/catalog.h"
#include "rig/framework/bake/bake.h"

// Opening and writing by file extension: what the editor and the command line both call.
namespace pinion {

// A `.pinion` project, any model that Assimp reads, or with `{}` in its name a numbered sequence of them.
// Every error names the file.
Document open_document(const FilePath& path, Notes& notes);

std::vector<MeshItem> open_weights(const FilePath& path);
// Those two and `read_file`, for commands.
const FileReaders& local_files();

// Throws unless the extension is `.pinion`, `.glb`, `.gltf`, `.fbx` or `.obj`.
void check_output_format(const FilePath& path);

// Writes all the files or none. An `.obj` holds the pose of the request's clip and time; any other model with `{}` in
// its name is a file for each clip. A `.pinion` holds `project` if that is given, as when the models show only a part
// of it.
void write_outputs(const Document& document, const Scene& scene, const std::vector<FilePath>& paths,
                   const BakeRequest& request, Notes& notes, const Document* project = nullptr);

}  // namespace pinion
