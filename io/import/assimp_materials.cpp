#include <assimp/GltfMaterial.h>

#include "core/image.h"
#include "io/import/assimp_parts.h"

namespace pinion {
namespace {

std::string texture_bytes(const AssimpFile& file, std::string reference) {
  if (const aiTexture* embedded = file.scene.GetEmbeddedTexture(reference.c_str())) {
    if (embedded->mHeight == 0) return {reinterpret_cast<const char*>(embedded->pcData), embedded->mWidth};
    Pixels pixels{static_cast<int>(embedded->mWidth), static_cast<int>(embedded->mHeight)};
    for (const aiTexel& texel : std::span(embedded->pcData, embedded->mWidth * embedded->mHeight)) {
      append(pixels.rgba, std::array{texel.r, texel.g, texel.b, texel.a});
    }
    return encode_png(pixels);
  }
  // A model that has been moved usually has its pictures beside it.
  std::ranges::replace(reference, '\\', '/');
  const FilePath folder = file.path.parent_path(), name = FilePath(reference).filename();
  std::error_code ignored;
  for (const FilePath& place : {folder / reference, folder / name, folder / "textures" / name}) {
    if (std::filesystem::is_regular_file(place, ignored)) return read_file(place);
  }
  throw Error("the texture '{}' is missing", reference);
}

Image read_image(const AssimpFile& file, const std::string& reference) {
  try {
    std::string bytes = texture_bytes(file, reference);
    if (!is_png(bytes) && !is_jpeg(bytes)) bytes = encode_png(decode_image(bytes, reference));
    const std::string name = reference.substr(reference.find_last_of("/\\") + 1);
    return {name.starts_with('*') ? "image" + name.substr(1) : FilePath(name).stem().string(), std::move(bytes)};
  } catch (const Error& error) {
    file.notes.push_back(fmt::format("{}; its material is plain", error.what()));
    return {};
  }
}

}  // namespace

std::vector<Material> read_materials(const AssimpFile& file) {
  // In the order of Material::Map. Assimp files glTF's metal-roughness map under "unknown".
  constexpr std::array kKinds{aiTextureType_DIFFUSE, aiTextureType_NORMALS, aiTextureType_UNKNOWN,
                              aiTextureType_LIGHTMAP, aiTextureType_EMISSIVE};
  std::map<std::string, Image> images;
  std::vector<Material> materials;
  for (const aiMaterial* source : std::span(file.scene.mMaterials, file.scene.mNumMaterials)) {
    Material& material = materials.emplace_back();
    aiString text;
    if (source->Get(AI_MATKEY_NAME, text) != AI_SUCCESS || text.length == 0) {
      if (file.gltf && count(materials) == static_cast<int>(file.scene.mNumMaterials))
        continue;  // Assimp's white stand-in
      text = "material";
    }
    material.name = text.C_Str();
    if (aiColor4D colour; source->Get(AI_MATKEY_COLOR_DIFFUSE, colour) == AI_SUCCESS) {
      material.colour = glm::clamp(Vec4(colour.r, colour.g, colour.b, colour.a), 0.F, 1.F);
    }
    for (int map = 0; map < Material::kMaps; ++map) {
      if (source->GetTexture(kKinds[map], 0, &text) != AI_SUCCESS || text.length == 0) continue;
      if (!images.contains(text.C_Str())) images[text.C_Str()] = read_image(file, text.C_Str());
      material.maps[map] = images[text.C_Str()];
    }
    if (!file.gltf) {
      // Elsewhere a texture replaces the colour instead of being tinted by it.
      if (!material.maps[Material::colour_map].empty()) material.colour = Vec4(1);
      continue;
    }
    source->Get(AI_MATKEY_METALLIC_FACTOR, material.metallic);
    source->Get(AI_MATKEY_ROUGHNESS_FACTOR, material.roughness);
    if (aiColor3D glow; source->Get(AI_MATKEY_COLOR_EMISSIVE, glow) == AI_SUCCESS)
      material.emission = {glow.r, glow.g, glow.b};
    if (int both = 0; source->Get(AI_MATKEY_TWOSIDED, both) == AI_SUCCESS) material.two_sided = both != 0;
    if (source->Get(AI_MATKEY_GLTF_ALPHAMODE, text) == AI_SUCCESS && text != aiString("OPAQUE")) {
      material.alpha = text == aiString("MASK") ? AlphaMode::cut_out : AlphaMode::blend;
    }
  }
  return materials;
}

}  // namespace pinion
