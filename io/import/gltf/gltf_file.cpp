#include "io/import/gltf/gltf_file.h"

#include <tiny_gltf.h>

#include <charconv>
#include <cstring>
#include <nlohmann/json.hpp>

#include "io/limits.h"

namespace pinion {
namespace {

template <class Number>
double read_as(const unsigned char* data, bool normalised) {
  Number number;
  std::memcpy(&number, data, sizeof number);
  return normalised ? std::max(static_cast<double>(number) / std::numeric_limits<Number>::max(), -1.0) : number;
}

std::vector<float> read_view(const tinygltf::Model& model, int view_index, std::size_t offset, int type,
                             std::size_t rows, int width, bool normalised) {
  const tinygltf::BufferView& view = model.bufferViews.at(view_index);
  const std::vector<unsigned char>& data = model.buffers.at(view.buffer).data;
  const std::size_t size = tinygltf::GetComponentSizeInBytes(type), stride = std::max(view.byteStride, size * width);
  const std::size_t start = view.byteOffset + offset;
  if (size > 4 || rows == 0 || rows > data.size() || std::max({view.byteOffset, offset, start, stride}) > data.size() ||
      start + (rows - 1) * stride + size * width > data.size()) {
    throw Error("an accessor's data lies outside its buffer");
  }
  std::vector<float> numbers;
  for (std::size_t i = 0; i < rows * width; ++i) {
    const unsigned char* at = &data[start + i / width * stride + i % width * size];
    switch (type) {
      case TINYGLTF_COMPONENT_TYPE_BYTE:
        numbers.push_back(read_as<std::int8_t>(at, normalised));
        break;
      case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
        numbers.push_back(read_as<std::uint8_t>(at, normalised));
        break;
      case TINYGLTF_COMPONENT_TYPE_SHORT:
        numbers.push_back(read_as<std::int16_t>(at, normalised));
        break;
      case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
        numbers.push_back(read_as<std::uint16_t>(at, normalised));
        break;
      case TINYGLTF_COMPONENT_TYPE_FLOAT:
        numbers.push_back(read_as<float>(at, false));
        break;
      default:
        numbers.push_back(read_as<std::uint32_t>(at, false));
    }
  }
  return numbers;
}

}  // namespace

const nlohmann::json& listed_in(const nlohmann::json& owner, const char* key) {
  static const nlohmann::json none = nlohmann::json::array();
  return owner.is_object() && owner.contains(key) ? owner[key] : none;
}

std::size_t whole_number(const nlohmann::json& value) {
  constexpr double kLargest = UINT32_MAX;  // as large as a .glb can be
  if (!value.is_number() || value.get<double>() < 0 || value.get<double>() > kLargest)
    throw Error("it is damaged: {:.20} stands where an index or a size should", value.dump());
  return value.get<std::size_t>();
}

std::string without_escapes(const std::string& uri) {
  std::string text;
  for (std::size_t at = 0; at < uri.size(); ++at) {
    unsigned char code = 0;
    const bool is_escape = uri[at] == '%' && at + 2 < uri.size() &&
                           std::from_chars(&uri[at + 1], &uri[at + 3], code, 16).ptr == &uri[at + 3];
    text += is_escape ? static_cast<char>(code) : uri[at];
    at += is_escape ? 2 : 0;
  }
  return text;
}

std::shared_ptr<const tinygltf::Model> load_gltf(const FilePath& path, std::string_view bytes) {
  tinygltf::TinyGLTF loader;
  const auto keep_bytes = [](tinygltf::Image* image, int, std::string*, std::string*, int, int,
                             const unsigned char* data, int size, void*) {
    image->image.assign(data, data + size);
    return true;
  };
  loader.SetImageLoader(keep_bytes, nullptr);
  // An image might name a pipe.
  loader.SetFsCallbacks({[](const std::string& name, void*) {
                           std::error_code ignored;
                           return std::filesystem::is_regular_file(name, ignored) &&
                                  std::filesystem::file_size(name, ignored) <= limits::kUnpackedBytes;
                         },
                         [](const std::string& name, void*) { return name; }, tinygltf::ReadWholeFile,
                         tinygltf::WriteWholeFile, nullptr});
  tinygltf::Model model;
  std::string error, warning;
  const std::string folder = path.parent_path().string();
  const bool loaded =
      bytes.starts_with("glTF")
          ? loader.LoadBinaryFromMemory(&model, &error, &warning, reinterpret_cast<const unsigned char*>(bytes.data()),
                                        bytes.size(), folder)
          : loader.LoadASCIIFromString(&model, &error, &warning, bytes.data(), bytes.size(), folder);
  if (!loaded) throw Error("its glTF cannot be read ({})", error);
  return std::make_shared<const tinygltf::Model>(std::move(model));
}

std::vector<float> read_accessor(const tinygltf::Model& model, int index) {
  const tinygltf::Accessor& accessor = model.accessors.at(index);
  const int width = tinygltf::GetNumComponentsInType(accessor.type);
  std::vector<float> numbers = accessor.bufferView < 0
                                   ? std::vector<float>(accessor.count * width)
                                   : read_view(model, accessor.bufferView, accessor.byteOffset, accessor.componentType,
                                               accessor.count, width, accessor.normalized);
  if (const auto& sparse = accessor.sparse; sparse.isSparse) {
    const auto rows = read_view(model, sparse.indices.bufferView, sparse.indices.byteOffset,
                                sparse.indices.componentType, sparse.count, 1, false);
    const auto values = read_view(model, sparse.values.bufferView, sparse.values.byteOffset, accessor.componentType,
                                  sparse.count, width, accessor.normalized);
    for (int i = 0; i < count(values); ++i)
      numbers.at(static_cast<std::size_t>(rows[i / width] >= 0 && rows[i / width] < 4e9F ? rows[i / width] : 4e9F) *
                     width +
                 i % width) = values[i];
  }
  return numbers;
}

std::string gltf_floats(const tinygltf::Model& model, const Vetted& vetted) {
  std::string floats;
  for (const int accessor : vetted.widened) {
    const std::vector<float> numbers = read_accessor(model, accessor);
    floats.append(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(float));
  }
  for (const PackedMesh& mesh : vetted.packed) {
    const tinygltf::BufferView& view = model.bufferViews.at(mesh.view);
    const std::span data(model.buffers.at(view.buffer).data);
    if (view.byteOffset > data.size() || view.byteLength > data.size() - view.byteOffset)
      throw Error("a Draco mesh lies outside its buffer");
    floats += unpack_draco(data.subspan(view.byteOffset, view.byteLength), mesh);
  }
  return floats;
}

std::vector<int> gltf_corner_vertices(const GltfFile& file, int node) {
  const tinygltf::Model& model = *file.model;
  if (node < 0 || model.nodes[node].mesh < 0) return {};
  std::vector<int> corners;
  double first = 0;
  for (const auto& primitive : listed_in(listed_in(*file.json, "meshes").at(model.nodes[node].mesh), "primitives")) {
    const nlohmann::json& positions = listed_in(listed_in(primitive, "attributes"), "POSITION");
    const nlohmann::json& indices = listed_in(primitive, "indices");
    const nlohmann::json& mode = listed_in(primitive, "mode");
    if ((mode.is_number() && mode != TINYGLTF_MODE_TRIANGLES) || !positions.is_number_unsigned() ||
        !indices.is_number_unsigned() || model.accessors.at(indices.get<std::size_t>()).bufferView < 0)
      return {};
    for (const float index : read_accessor(model, indices.get<int>()))
      corners.push_back(index >= 0 && first + index < limits::kVertices ? static_cast<int>(first + index) : 0);
    first += static_cast<double>(model.accessors.at(positions.get<std::size_t>()).count);
  }
  return corners;
}

// Assimp's nodes are the scene's, depth first, perhaps below a wrapper. Names cannot be used: they may repeat.
std::vector<int> raw_node_indices(const tinygltf::Model& model, const RawScene& raw) {
  std::vector<int> order, indices(model.nodes.size(), -1);
  if (model.scenes.empty()) return indices;
  const std::vector<int>& roots = model.scenes.at(std::max(model.defaultScene, 0)).nodes;
  for (std::vector<int> stack(roots.rbegin(), roots.rend()); !stack.empty() && order.size() <= raw.nodes.size();) {
    order.push_back(stack.back());
    stack.pop_back();
    const std::vector<int>& children = model.nodes.at(order.back()).children;
    stack.insert(stack.end(), children.rbegin(), children.rend());
  }
  if (order.size() > raw.nodes.size()) throw Error("its nodes do not form a tree");
  for (int i = 0; i < count(order); ++i) indices[order[i]] = i + count(raw.nodes) - count(order);
  return indices;
}

}  // namespace pinion
