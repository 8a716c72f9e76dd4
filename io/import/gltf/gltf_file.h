#pragma once

#include <nlohmann/json_fwd.hpp>

#include "io/import/raw_scene.h"
#include "io/import/vetting.h"

namespace tinygltf {
class Model;
}  // namespace tinygltf

// Assimp reads a glTF file's nodes and meshes. It loses stepped and cubic keys and most of a material, so the rest is
// read here.
namespace pinion {

struct GltfFile {
  FilePath path;
  std::shared_ptr<const nlohmann::json> json;
  std::shared_ptr<const tinygltf::Model> model;  // its images hold their files' bytes, if they are embedded
};

// An empty array if there is none.
const nlohmann::json& listed_in(const nlohmann::json& owner, const char* key);
// An index or a size. Throws for anything else, such as a number that no integer holds.
std::size_t whole_number(const nlohmann::json& value);
// A URI's, as a file's name.
std::string without_escapes(const std::string& uri);

std::shared_ptr<const tinygltf::Model> load_gltf(const FilePath& path, std::string_view bytes);
std::vector<float> read_accessor(const tinygltf::Model& model, int index);
// What the file `vetted.floats` is to hold.
std::string gltf_floats(const tinygltf::Model& model, const Vetted& vetted);
// For each of the file's nodes, its place among Assimp's, which `raw` holds; or -1.
std::vector<int> raw_node_indices(const tinygltf::Model& model, const RawScene& raw);

// For each corner of that node's triangles, its vertex among those of the primitives end to end. Empty unless all are
// lists of indexed triangles.
std::vector<int> gltf_corner_vertices(const GltfFile& file, int node);

std::vector<RawScene::Clip> read_gltf_clips(const GltfFile& file, std::span<const int> nodes);
// Gives the meshes their materials.
void read_gltf_materials(const GltfFile& file, std::span<const int> nodes, RawScene& raw, Notes& notes);
// Cameras, lights, extras and the copyright, with a note of what cannot be carried.
void read_gltf_carried(const GltfFile& file, std::span<const int> nodes, RawScene& raw, Notes& notes);

// Makes the views of EXT_meshopt_compression plain. Gives the one buffer that `json` then has.
std::string unpack_meshopt(const tinygltf::Model& buffers, nlohmann::json& json);

}  // namespace pinion
