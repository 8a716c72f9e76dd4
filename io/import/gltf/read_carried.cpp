#include <nlohmann/json.hpp>

#include "io/import/gltf/gltf_file.h"

namespace pinion {
namespace {

constexpr auto kLights = "KHR_lights_punctual";

// Without its empty members.
Carried as_carried(nlohmann::json members) {
  std::erase_if(members.get_ref<nlohmann::json::object_t&>(), [](const auto& entry) { return entry.second.empty(); });
  return members.empty() ? "" : members.dump();
}

// The item of `list` whose number `owner` gives under `key`, or an empty one.
nlohmann::json item_named(const nlohmann::json& list, const nlohmann::json& owner, const char* key) {
  return owner.contains(key) ? list.at(whole_number(owner[key])) : nlohmann::json();
}

// These number the file's nodes or accessors, which an export does not keep.
void note_what_is_not_carried(const nlohmann::json& file, Notes& notes) {
  for (const std::string name : listed_in(file, "extensionsUsed")) {
    const bool is_read = name.contains("_materials_") || name.contains("_texture_") || name == kLights ||
                         name == "KHR_draco_mesh_compression" || name == "KHR_mesh_quantization";
    if (!is_read || name == "KHR_materials_variants")
      notes.push_back(fmt::format("the extension {} is not read, and will not be in an export", name));
  }
  std::set<std::string> own;
  for (const nlohmann::json& mesh : listed_in(file, "meshes")) {
    for (const nlohmann::json& primitive : listed_in(mesh, "primitives")) {
      for (const auto& [name, index] : listed_in(primitive, "attributes").items()) {
        if (name.starts_with('_') && own.insert(name).second)
          notes.push_back(fmt::format("the attribute {} is not read, and will not be in an export", name));
      }
    }
  }
}

}  // namespace

void read_gltf_carried(const GltfFile& file, std::span<const int> nodes, RawScene& raw, Notes& notes) {
  const nlohmann::json& whole = *file.json;
  const nlohmann::json& lights = listed_in(listed_in(listed_in(whole, "extensions"), kLights), "lights");
  nlohmann::json asset = listed_in(whole, "asset");
  for (const char* key : {"generator", "version", "minVersion"}) asset.erase(key);
  const nlohmann::json scene = item_named(listed_in(whole, "scenes"), whole, "scene");
  std::map<int, RawScene::Mesh*> meshes;
  for (RawScene::Mesh& mesh : raw.meshes) meshes[mesh.node] = &mesh;

  for (int n = 0; n < count(nodes); ++n) {
    if (nodes[n] < 0) continue;
    const nlohmann::json& node = whole["nodes"][n];
    RawScene::Mesh* mesh = meshes[nodes[n]];
    raw.nodes[nodes[n]].carried =
        as_carried({{"extras", mesh == nullptr ? listed_in(node, "extras") : nlohmann::json()},
                    {"camera", item_named(listed_in(whole, "cameras"), node, "camera")},
                    {"light", item_named(lights, listed_in(listed_in(node, "extensions"), kLights), "light")}});
    if (mesh == nullptr) continue;
    nlohmann::json extras = listed_in(item_named(listed_in(whole, "meshes"), node, "mesh"), "extras");
    if (extras.is_object()) extras.erase("targetNames");
    mesh->carried = as_carried({{"extras", extras},
                                {"node", listed_in(node, "extras")},
                                {"scene", listed_in(scene, "extras")},
                                {"file", listed_in(whole, "extras")},
                                {"asset", asset}});
  }
  note_what_is_not_carried(whole, notes);
}

}  // namespace pinion
