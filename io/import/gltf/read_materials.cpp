#include <tiny_gltf.h>

#include <nlohmann/json.hpp>

#include "io/import/gltf/gltf_file.h"
#include "io/import/loose_maps.h"
#include "io/import/textures.h"
#include "io/materials/carried_textures.h"

namespace pinion {
namespace {

using JsonValue = nlohmann::json;

const JsonValue& object_in(const JsonValue& owner, const char* key) {
  static const JsonValue none = JsonValue::object();
  return listed_in(owner, key).is_object() ? owner[key] : none;
}

template <class Vector>
Vector vector_in(const JsonValue& owner, const char* key, Vector otherwise) {
  const JsonValue& numbers = listed_in(owner, key);
  for (int i = 0; i < std::min(count(numbers), Vector::length()); ++i) otherwise[i] = numbers.at(i).get<float>();
  return otherwise;
}

Wrap wrap_in(const JsonValue& sampler, const char* key) {
  return static_cast<Wrap>(std::max(index_of(kGltfWraps, sampler.value(key, 0)), 0));
}

UvPlacement placement_in(const JsonValue& reference) {
  const JsonValue& transform = object_in(object_in(reference, "extensions"), "KHR_texture_transform");
  return {transform.value("texCoord", reference.value("texCoord", 0)), vector_in(transform, "offset", Vec2(0)),
          transform.value("rotation", 0.F), vector_in(transform, "scale", Vec2(1))};
}

class GltfMaterials {
 public:
  GltfMaterials(const GltfFile& file, Notes& notes) : file_(file), notes_(notes) {}

  const Material& numbered(std::size_t index) {
    if (!materials_.contains(index)) materials_[index] = read(listed_in(*file_.json, "materials").at(index));
    return materials_[index];
  }

 private:
  const Image& picture(std::size_t index) {
    const auto [entry, is_new] = pictures_.try_emplace(index);
    if (!is_new) return entry->second;
    const tinygltf::Image& source = file_.model->images.at(index);
    const std::string name = !source.uri.empty()   ? without_escapes(source.uri)
                             : source.name.empty() ? fmt::format("image{}", index)
                                                   : source.name;
    return entry->second = load_texture(file_.path, name, {source.image.begin(), source.image.end()}, notes_);
  }

  Image texture(const JsonValue& reference) {
    if (!reference.contains("index")) return {};
    const JsonValue& source = listed_in(*file_.json, "textures").at(whole_number(reference["index"]));
    // With no plain picture to fall back on, an extension such as EXT_texture_webp names one.
    const JsonValue& extensions = object_in(source, "extensions");
    const JsonValue& holder = source.contains("source") || extensions.empty() ? source : extensions.front();
    if (!holder.contains("source")) return {};
    Image image = picture(whole_number(holder["source"]));
    if (image.empty()) return {};
    const JsonValue sampler = source.contains("sampler")
                                  ? listed_in(*file_.json, "samplers").at(whole_number(source["sampler"]))
                                  : JsonValue::object();
    image.sampling = {.wrap_u = wrap_in(sampler, "wrapS"),
                      .wrap_v = wrap_in(sampler, "wrapT"),
                      .magnifying_filter = sampler.value("magFilter", 0),
                      .minifying_filter = sampler.value("minFilter", 0),
                      .placement = placement_in(reference)};
    return image;
  }

  // As a dielectric, whose highlights keep their colour through KHR_materials_specular.
  void convert_specular_glossiness(const JsonValue& source, Material& material, JsonValue& extensions) {
    const JsonValue& highlights = object_in(source, "specularGlossinessTexture");
    material.colour = vector_in(source, "diffuseFactor", Vec4(1));
    material.maps[Material::colour_map] = texture(object_in(source, "diffuseTexture"));
    material.metallic = 0;
    const float glossiness = source.value("glossinessFactor", 1.F);
    const Image map = texture(highlights);
    material.roughness = map.empty() ? 1 - glossiness : 1;
    material.maps[Material::metal_roughness_map] =
        map.empty() ? map : roughness_from_glossiness(map, glossiness, notes_);
    JsonValue& specular = extensions["KHR_materials_specular"] = JsonValue::object();
    if (source.contains("specularFactor")) specular["specularColorFactor"] = source["specularFactor"];
    if (!map.empty()) specular["specularColorTexture"] = highlights;
  }

  void carry(JsonValue carried, Material& material) {
    std::erase_if(carried.get_ref<JsonValue::object_t&>(), [](const auto& entry) { return entry.second.empty(); });
    each_carried_texture(carried, [&](JsonValue& reference) {
      const Image map = texture(reference);
      if (map.empty()) return reference.clear();
      material.carried_maps.push_back(map);
      reference.erase("texCoord");
      reference.erase("extensions");
      reference["index"] = count(material.carried_maps) - 1;
    });
    if (!carried.empty()) material.carried = carried.dump();
  }

  Material read(const JsonValue& source) {
    constexpr auto kSpecularGlossiness = "KHR_materials_pbrSpecularGlossiness";
    const JsonValue& surface = object_in(source, "pbrMetallicRoughness");
    const std::string alpha = source.value("alphaMode", "OPAQUE");
    Material material{
        .name = source.value("name", "material"),
        .colour = vector_in(surface, "baseColorFactor", Vec4(1)),
        .metallic = surface.value("metallicFactor", 1.F),
        .roughness = surface.value("roughnessFactor", 1.F),
        .emission = vector_in(source, "emissiveFactor", Vec3(0)),
        .alpha = alpha == "MASK"    ? AlphaMode::cut_out
                 : alpha == "BLEND" ? AlphaMode::blend
                                    : AlphaMode::opaque,
        .two_sided = source.value("doubleSided", false),
        .maps = {texture(object_in(surface, "baseColorTexture")), texture(object_in(source, "normalTexture")),
                 texture(object_in(surface, "metallicRoughnessTexture")),
                 texture(object_in(source, "occlusionTexture")), texture(object_in(source, "emissiveTexture"))},
        .alpha_cutoff = source.value("alphaCutoff", 0.5F),
        .normal_strength = object_in(source, "normalTexture").value("scale", 1.F),
        .occlusion_strength = object_in(source, "occlusionTexture").value("strength", 1.F)};
    JsonValue extensions = object_in(source, "extensions");
    if (const JsonValue older = object_in(extensions, kSpecularGlossiness); extensions.erase(kSpecularGlossiness) > 0)
      convert_specular_glossiness(older, material, extensions);
    material.colour = glm::clamp(material.colour, 0.F, 1.F);
    carry({{"extensions", extensions}, {"extras", listed_in(source, "extras")}}, material);
    return material;
  }

  const GltfFile& file_;
  Notes& notes_;
  std::map<std::size_t, Image> pictures_;
  std::map<std::size_t, Material> materials_;
};

}  // namespace

void read_gltf_materials(const GltfFile& file, std::span<const int> nodes, RawScene& raw, Notes& notes) {
  std::map<int, const JsonValue*> sources;
  for (int n = 0; n < count(nodes); ++n) sources[nodes[n]] = &(*file.json)["nodes"][n];
  GltfMaterials materials(file, notes);
  for (RawScene::Mesh& mesh : raw.meshes) {
    const JsonValue& source = listed_in(*file.json, "meshes").at(whole_number(sources.at(mesh.node)->at("mesh")));
    const JsonValue& primitives = listed_in(source, "primitives");
    for (int slot = 0; slot < std::min(count(primitives), count(mesh.materials)); ++slot) {
      if (primitives[slot].contains("material"))
        mesh.materials[slot] = materials.numbered(primitives[slot]["material"]);
    }
  }
}

}  // namespace pinion
