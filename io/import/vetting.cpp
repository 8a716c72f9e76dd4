#include "io/import/vetting.h"

#include <cstring>
#include <nlohmann/json.hpp>

#include "io/import/bvh_conventions.h"
#include "io/import/gltf/gltf_file.h"
#include "io/limits.h"
#include "rig/framework/document/names.h"

namespace pinion {
namespace {

using GltfJson = nlohmann::json;

constexpr std::size_t kGlbHeader = 20;
constexpr int kShortComponent = 5123, kWordComponent = 5125, kFloatComponent = 5126;
constexpr auto kDraco = "KHR_draco_mesh_compression", kMeshopt = "EXT_meshopt_compression";

// Parsers recurse, so this comes before any of them.
void require_shallow(std::string_view text, std::string_view opening, std::string_view closing, bool has_strings) {
  int depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (in_string && text[at] == '\\') {
      ++at;
    } else if (has_strings && text[at] == '"') {
      in_string = !in_string;
    } else if (!in_string && opening.contains(text[at])) {
      limits::require(++depth, limits::kNesting, "levels of nesting or more");
    } else if (!in_string && closing.contains(text[at])) {
      depth = std::max(depth - 1, 0);
    }
  }
}

void require_tree(const GltfJson& nodes) {
  limits::require(static_cast<double>(nodes.size()), limits::kNodes, "nodes");
  std::vector<int> parents(nodes.size(), -1), depths(nodes.size(), 0), above;
  for (int n = 0; n < count(nodes); ++n) {
    for (const GltfJson& child : listed_in(nodes.at(n), "children")) {
      if (!child.is_number_unsigned() || child >= nodes.size() || std::exchange(parents[child.get<int>()], n) >= 0)
        throw Error("its nodes do not form a tree");
    }
  }
  for (int n = 0; n < count(nodes); ++n) {
    int at = n;
    for (; at >= 0 && depths[at] == 0 && count(above) <= limits::kNesting; at = parents[at]) above.push_back(at);
    for (int depth = at < 0 ? 0 : depths[at]; !above.empty(); above.pop_back())
      limits::require(depths[above.back()] = ++depth, limits::kNesting, "levels of nesting or more");
  }
}

void require_small(const GltfJson& json) {
  const GltfJson& accessors = listed_in(json, "accessors");
  const auto size_of = [](const GltfJson& owner, const char* key) { return std::abs(owner.value(key, 0.0)); };
  double bytes = 0, vertices = 0;
  for (const GltfJson& accessor : accessors)
    bytes += size_of(accessor, "count") * (accessor.value("type", "") == "SCALAR" ? 4
                                           : accessor.value("type", "") == "MAT4" ? 64
                                                                                  : 12);
  std::vector<double> sizes;
  for (const GltfJson& mesh : listed_in(json, "meshes")) {
    double& size = sizes.emplace_back();
    for (const GltfJson& primitive : listed_in(mesh, "primitives")) {
      const GltfJson& position = listed_in(listed_in(primitive, "attributes"), "POSITION");
      if (position.is_number_unsigned()) size += size_of(accessors.at(position.get<std::size_t>()), "count");
    }
  }
  for (const GltfJson& node : listed_in(json, "nodes")) {
    if (const GltfJson& mesh = listed_in(node, "mesh"); mesh.is_number_unsigned() && mesh < sizes.size())
      vertices += sizes[mesh.get<std::size_t>()];
  }
  limits::require(vertices, limits::kVertices, "vertices");
  limits::require(bytes, limits::kUnpackedBytes, "bytes when unpacked");
  for (const GltfJson& buffer : listed_in(json, "buffers"))
    limits::require(size_of(buffer, "byteLength"), limits::kUnpackedBytes, "bytes in a buffer");
}

void require_understood(const GltfJson& json) {
  for (const std::string name : listed_in(json, "extensionsRequired")) {
    const bool is_of_looks = name.contains("_materials_") || name.contains("_texture_") || name.contains("_lights_");
    if (!is_of_looks && name != kDraco && name != "KHR_mesh_quantization")
      throw Error("it needs the extension {}, which is not understood; save it again without", name);
  }
}

// Assimp would refuse some that are valid.
void remove_materials(GltfJson& json) {
  for (const char* key : {"materials", "textures", "images", "samplers", "extensionsRequired"}) json.erase(key);
  for (std::size_t m = 0; m < listed_in(json, "meshes").size(); ++m) {
    for (std::size_t p = 0; p < listed_in(json["meshes"].at(m), "primitives").size(); ++p)
      json["meshes"][m]["primitives"].at(p).erase("material");
  }
}

// What tinygltf is needed for. It too would refuse some valid files, by their meshes or the type of an image.
GltfJson for_tinygltf(GltfJson json) {
  for (const char* key : {"meshes", "materials", "cameras", "extensions"}) json.erase(key);
  for (std::size_t i = 0; i < listed_in(json, "images").size(); ++i) {
    const std::string uri = json["images"].at(i).value("uri", "");
    if (uri.starts_with("data:") && uri.contains(';'))
      json["images"][i]["uri"] = "data:application/octet-stream" + uri.substr(uri.find(';'));
  }
  return json;
}

std::set<int> integer_attributes(const GltfJson& json) {
  std::set<int> found;
  const auto look_in = [&](const GltfJson& attributes) {
    for (const auto& [name, index] : attributes.items()) {
      const GltfJson& accessor = listed_in(json, "accessors").at(whole_number(index));
      if (!name.starts_with("JOINTS") && accessor.value("componentType", kFloatComponent) != kFloatComponent &&
          (accessor.contains("bufferView") || accessor.contains("sparse")))
        found.insert(index.get<int>());
    }
  };
  for (const GltfJson& mesh : listed_in(json, "meshes")) {
    for (const GltfJson& primitive : listed_in(mesh, "primitives")) {
      look_in(listed_in(primitive, "attributes"));
      std::ranges::for_each(listed_in(primitive, "targets"), look_in);
    }
  }
  return found;
}

// Points accessors that Assimp would misread at plain arrays in a file that does not exist.
class PlainArrays {
 public:
  PlainArrays(GltfJson& json, Vetted& vetted) : json_(json), vetted_(vetted) {
    append(vetted.widened, integer_attributes(json));
    for (const int index : vetted.widened) redirect(index, PackedArray::Kind::floats);
    for (std::size_t m = 0; m < listed_in(json, "meshes").size(); ++m) {
      for (std::size_t p = 0; p < listed_in(json["meshes"].at(m), "primitives").size(); ++p)
        unpack(json["meshes"][m]["primitives"].at(p));
    }
    if (size_ == 0) return;
    json["buffers"].push_back({{"uri", kFile}, {"byteLength", size_}});
  }

  static constexpr auto kFile = "pinion_floats.bin";

 private:
  PackedArray redirect(std::size_t index, PackedArray::Kind kind, int attribute = 0) {
    GltfJson& accessor = json_["accessors"].at(index);
    const std::string type = accessor.value("type", "");
    const int width = index_of(std::array{"SCALAR", "VEC2", "VEC3", "VEC4"}, type) + 1;
    if (width == 0 || !accessor["count"].is_number_unsigned() || accessor["count"] == 0)
      throw Error("its accessor {} is damaged", index);
    const PackedArray array{kind, attribute, accessor["count"], width, accessor.value("normalized", false)};
    const int component = std::array{kWordComponent, kShortComponent, kFloatComponent}[static_cast<int>(kind)];
    accessor = {{"bufferView", json_["bufferViews"].size()},
                {"componentType", component},
                {"count", array.rows},
                {"type", type}};
    json_["bufferViews"].push_back(
        {{"buffer", json_["buffers"].size()}, {"byteOffset", size_}, {"byteLength", array.bytes()}});
    size_ += array.bytes();
    limits::require(static_cast<double>(size_), limits::kUnpackedBytes, "bytes when unpacked");
    return array;
  }

  void unpack(GltfJson& primitive) {
    using enum PackedArray::Kind;
    const GltfJson draco = listed_in(listed_in(primitive, "extensions"), kDraco);
    if (draco.empty()) return;
    primitive["extensions"].erase(kDraco);
    PackedMesh& mesh = vetted_.packed.emplace_back(static_cast<int>(whole_number(draco.at("bufferView"))));
    if (primitive.contains("indices")) mesh.arrays.push_back(redirect(primitive["indices"], indices));
    for (const auto& [name, id] : draco.at("attributes").items())
      mesh.arrays.push_back(
          redirect(primitive.at("attributes").at(name), name.starts_with("JOINTS") ? joints : floats, id));
  }

  GltfJson& json_;
  Vetted& vetted_;
  std::size_t size_ = 0;
};

// The file, with this JSON in place of its own, which is `length` bytes long in a .glb.
std::string with_json(std::string_view bytes, std::size_t length, const GltfJson& json) {
  std::string text = json.dump();
  if (!bytes.starts_with("glTF")) return text;
  text.resize((text.size() + 3) / 4 * 4, ' ');
  const auto new_length = static_cast<std::uint32_t>(text.size());
  text = std::string(bytes.substr(0, kGlbHeader)) + text + std::string(bytes.substr(kGlbHeader + length));
  const auto total = static_cast<std::uint32_t>(text.size());
  std::memcpy(&text[8], &total, sizeof total);
  std::memcpy(&text[12], &new_length, sizeof new_length);
  return text;
}

// A .glb with the same contents, and none of them compressed by meshoptimizer.
std::string without_meshopt(const FilePath& path, std::string_view bytes, std::size_t length, GltfJson json) {
  GltfJson buffers{{"asset", json.at("asset")}, {"buffers", json.at("buffers")}};
  for (GltfJson& buffer : buffers["buffers"]) {
    const bool is_stand_in = listed_in(buffer, "extensions").contains(kMeshopt);
    if (is_stand_in) buffer = {{"byteLength", 1}, {"uri", "data:application/octet-stream;base64,AA=="}};
  }
  const std::string data = unpack_meshopt(*load_gltf(path, with_json(bytes, length, buffers)), json);
  const std::array<std::uint32_t, 7> header{0x46546C67, 2, 0, 0, 0x4E4F534A, static_cast<std::uint32_t>(data.size()),
                                            0x004E4942};
  return with_json(std::string(reinterpret_cast<const char*>(header.data()), sizeof header) + data, 0, json);
}

constexpr std::size_t kChunkHeader = 8;

// Of the chunk of a .glb that starts there. Throws unless the file holds it all.
std::size_t chunk_length(std::string_view bytes, std::size_t start) {
  std::uint32_t length = 0;
  if (start + kChunkHeader <= bytes.size()) std::memcpy(&length, &bytes[start], sizeof length);
  if (start + kChunkHeader + length > bytes.size()) throw Error("it is damaged or cut short");
  return length;
}

Vetted vet_gltf(const FilePath& path, std::string_view bytes) {
  const bool is_binary = bytes.starts_with("glTF");
  const std::size_t length = is_binary ? chunk_length(bytes, kGlbHeader - kChunkHeader) : 0;
  // tinygltf would read up to a header's length past the end.
  if (is_binary && bytes.size() >= kGlbHeader + length + kChunkHeader) chunk_length(bytes, kGlbHeader + length);
  const std::string_view text = is_binary ? bytes.substr(kGlbHeader, length) : bytes;
  require_shallow(text, "[{", "]}", true);
  GltfJson json = GltfJson::parse(text, nullptr, false);
  if (!json.is_object()) throw Error("it is damaged or cut short: it holds no glTF");
  require_tree(listed_in(json, "nodes"));
  require_small(json);

  if (contains(listed_in(json, "extensionsUsed"), kMeshopt))
    return vet_gltf(path, without_meshopt(path, bytes, length, std::move(json)));
  require_understood(json);

  Vetted vetted{.json = std::make_shared<const GltfJson>(json)};
  vetted.for_tinygltf = with_json(bytes, length, for_tinygltf(json));
  for (std::size_t b = 0; b < listed_in(json, "buffers").size(); ++b) {
    GltfJson& buffer = json["buffers"].at(b);
    const std::string uri = buffer.value("uri", "data:");
    if (uri.starts_with("data:")) continue;
    const FilePath file = path.parent_path() / without_escapes(uri);
    if (std::error_code ignored; !is_regular_file(file, ignored))
      throw Error("its buffer '{}' is missing, or is not a regular file", uri);
    vetted.other_files.insert(file.lexically_normal());
    buffer["uri"] = without_escapes(uri);
  }
  UniqueNames names;
  for (std::size_t n = 0; n < listed_in(json, "nodes").size(); ++n) {
    GltfJson& node = json["nodes"].at(n);
    const std::string own = node.value("name", ""), name = names.claim(own.empty() ? fmt::format("nodes[{}]", n) : own);
    if (!own.empty()) node["name"] = name;
  }
  remove_materials(json);
  const PlainArrays arrays(json, vetted);
  vetted.floats = (path.parent_path() / PlainArrays::kFile).lexically_normal();
  vetted.changed = with_json(bytes, length, json);
  return vetted;
}

// `line` is a BVH keyword, a name that may have spaces, and perhaps a brace.
void join_name(std::span<char> line) {
  const std::string_view text(line.data(), line.size());
  const std::string_view to_name = text.substr(0, text.find('{'));
  const std::size_t first = to_name.find_first_not_of(" \t", to_name.find_first_of(" \t"));
  if (first == std::string_view::npos) return;
  std::ranges::replace(line.subspan(first, to_name.find_last_not_of(" \t") - first), ' ', kSpaceInBvhName);
}

void allow_library(const FilePath& model, std::string_view name, Vetted& vetted) {
  const FilePath library = (model.parent_path() / name).lexically_normal();
  std::error_code ignored;
  if (vetted.other_files.insert(library).second && !exists(library, ignored) &&
      !exists(FilePath(model).replace_extension(".mtl"), ignored))
    vetted.notes.push_back(fmt::format("the material library '{}' is missing, so its materials are plain", name));
}

// With plain line ends, no blank lines or leading space, and no continued lines; and with its material libraries.
Vetted vet_lines(const FilePath& path, std::string_view bytes, bool is_obj) {
  Vetted vetted;
  vetted.changed.reserve(bytes.size() + 1);
  double vertices = 0, joints = 0;
  for (std::size_t start = 0, end = 0; start < bytes.size(); start = end + 1) {
    for (end = start; end < bytes.size() && bytes[end] != '\n' && bytes[end] != '\r';) ++end;
    std::string_view line = bytes.substr(start, end - start);
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    line = line.substr(0, line.find_last_not_of(" \t") + 1);
    if (line.empty()) continue;
    if (is_obj && (line.starts_with("v ") || line.starts_with("v\t")))
      limits::require(++vertices, limits::kVertices, "vertices or more");
    if (!is_obj && line.starts_with("JOINT")) limits::require(++joints, limits::kNodes, "joints or more");
    // Each frame takes a byte at least, so a larger count is a lie.
    if (!is_obj && line.starts_with("Frames:") &&
        !(std::strtod(std::string(line.substr(7)).c_str(), nullptr) <= static_cast<double>(bytes.size())))
      throw Error("it is cut short: it has fewer frames than it says");
    if (is_obj && line.starts_with("mtllib") && line.size() > 7)
      allow_library(path, line.substr(line.find_first_not_of(" \t", 6)), vetted);
    const bool continues = is_obj && line.ends_with('\\') && !line.starts_with('#');
    vetted.changed.append(line.substr(0, line.size() - (continues ? 1 : 0)));
    if (!is_obj && (line.starts_with("JOINT") || line.starts_with("ROOT")))
      join_name(std::span(vetted.changed).last(line.size()));
    vetted.changed += continues ? ' ' : '\n';
  }
  std::ranges::replace(vetted.changed, '\t', ' ');
  if (!is_obj) require_shallow(vetted.changed, "{", "}", false);
  if (is_obj) vetted.other_files.insert(FilePath(path).replace_extension(".mtl").lexically_normal());
  return vetted;
}

}  // namespace

Vetted vet(const FilePath& path, std::string_view bytes) {
  const std::string extension = extension_of(path);
  if (extension == ".glb" || extension == ".gltf") return vet_gltf(path, bytes);
  return extension == ".obj" || extension == ".bvh" ? vet_lines(path, bytes, extension == ".obj") : Vetted();
}

}  // namespace pinion
