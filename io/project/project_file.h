#pragma once

#include "rig/edit/catalog.h"

// Pinion's own files: a zip of `document.json` and the binary arrays that it points into. See docs/files.md.
namespace pinion {

inline constexpr int kFormatVersion = 3;

std::string write_project(const Document& document);
// Throws if the file is damaged, naming the part, or is from a newer Pinion.
// `name` is for the creature of a file that is too old to have named it.
Document read_project(std::string_view bytes, const std::string& name = "creature");

// A `.pinionweights` file: meshes with their positions, polygons and weights, whose joints are listed by name.
std::string write_weights(const std::vector<MeshItem>& meshes);
std::vector<MeshItem> read_weights(std::string_view bytes);

}  // namespace pinion
