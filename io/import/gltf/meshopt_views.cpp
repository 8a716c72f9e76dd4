#include <meshoptimizer.h>
#include <tiny_gltf.h>

#include <nlohmann/json.hpp>

#include "io/import/gltf/gltf_file.h"
#include "io/limits.h"

namespace pinion {
namespace {

constexpr auto kMeshoptName = "EXT_meshopt_compression";

std::span<const unsigned char> bytes_in(const tinygltf::Model& model, const nlohmann::json& view) {
  const std::span data(model.buffers.at(whole_number(view.at("buffer"))).data);
  const auto offset = view.value("byteOffset", std::size_t{0});
  const auto length = whole_number(view.at("byteLength"));
  if (offset > data.size() || length > data.size() - offset) throw Error("a view lies outside its buffer");
  return data.subspan(offset, length);
}

// meshoptimizer asserts what is checked here.
std::string decoded(std::span<const unsigned char> packed, const nlohmann::json& how) {
  const auto rows = whole_number(how.at("count"));
  const auto stride = whole_number(how.at("byteStride"));
  const std::string mode = how.at("mode");
  const std::string filter = how.value("filter", "NONE");
  limits::require(static_cast<double>(rows) * static_cast<double>(stride), limits::kUnpackedBytes,
                  "bytes when unpacked");
  std::string bytes(rows * stride, '\0');
  const bool fits_indices = stride == 2 || stride == 4;
  int failure = -1;
  if (mode == "ATTRIBUTES" && stride > 0 && stride <= 256 && stride % 4 == 0)
    failure = meshopt_decodeVertexBuffer(bytes.data(), rows, stride, packed.data(), packed.size());
  if (mode == "TRIANGLES" && fits_indices && rows % 3 == 0)
    failure = meshopt_decodeIndexBuffer(bytes.data(), rows, stride, packed.data(), packed.size());
  if (mode == "INDICES" && fits_indices)
    failure = meshopt_decodeIndexSequence(bytes.data(), rows, stride, packed.data(), packed.size());
  if (failure != 0) throw Error("a view that meshoptimizer compressed cannot be unpacked; save it again without");

  if (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8))
    meshopt_decodeFilterOct(bytes.data(), rows, stride);
  else if (filter == "QUATERNION" && stride == 8)
    meshopt_decodeFilterQuat(bytes.data(), rows, stride);
  else if (filter == "EXPONENTIAL" && stride % 4 == 0)
    meshopt_decodeFilterExp(bytes.data(), rows, stride);
  else if (filter != "NONE")
    throw Error("a compressed view has the filter '{}', which is not understood", filter);
  return bytes;
}

}  // namespace

std::string unpack_meshopt(const tinygltf::Model& buffers, nlohmann::json& json) {
  std::string all;
  for (nlohmann::json& view : json["bufferViews"]) {
    const std::size_t start = all.size();
    if (const nlohmann::json& how = listed_in(listed_in(view, "extensions"), kMeshoptName); how.is_object())
      all += decoded(bytes_in(buffers, how), how);
    else
      std::ranges::copy(bytes_in(buffers, view), std::back_inserter(all));
    view.erase("extensions");
    view.update({{"buffer", 0}, {"byteOffset", start}, {"byteLength", all.size() - start}});
    all.resize((all.size() + 3) / 4 * 4);
    limits::require(static_cast<double>(all.size()), limits::kUnpackedBytes / 2, "bytes or more when unpacked");
  }
  json["buffers"] = nlohmann::json::array({{{"byteLength", all.size()}}});
  for (const char* key : {"extensionsUsed", "extensionsRequired"}) {
    nlohmann::json others = nlohmann::json::array();
    std::ranges::remove_copy(listed_in(json, key), std::back_inserter(others), nlohmann::json(kMeshoptName));
    json[key] = others;
  }
  return all;
}

}  // namespace pinion
