#include "io/import/fbx/fbx_parts.h"
#include "io/import/textures.h"

namespace pinion::fbx {
namespace {

// Raw in a binary file, and base 64 in pieces in a text one.
std::string embedded_in(const Record& content) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string bytes;
  unsigned held = 0, bits = 0;
  for (int piece = 0; piece < count(content.values); ++piece) {
    if (const auto* raw = std::get_if<Bytes>(&content.values[piece])) return raw->data;
    for (const char letter : content.text(piece)) {
      const std::size_t digit = kDigits.find(letter);
      held = held << 6 | (digit & 63);
      bits = digit == std::string_view::npos ? 0 : bits + 6;
      if (bits >= 8) bytes += static_cast<char>(held >> (bits -= 8) & 255);
    }
  }
  return bytes;
}

Image image_of(const Object& texture, const FilePath& path, Notes& notes) {
  std::string reference = texture.record->child("RelativeFilename").text(0), bytes;
  if (reference.empty()) reference = texture.record->child("FileName").text(0);
  for (const Object* video : texture.children_of("Video")) bytes = embedded_in(video->record->child("Content"));
  return reference.empty() && bytes.empty() ? Image() : load_texture(path, reference, std::move(bytes), notes);
}

}  // namespace

Material read_material(const Object& source, const FilePath& path, std::map<const Object*, Image>& images,
                       Notes& notes) {
  const Vec3 colour = source.vector("DiffuseColor", Vec3(0.6F));
  Material material{.name = source.name.empty() ? "material" : source.name,
                    .colour = {is_finite(colour) ? glm::clamp(colour, 0.F, 1.F) : Vec3(0.6F), 1}};
  const Object* colours = nullptr;
  const Object* opacity = nullptr;
  for (const auto& [linked, property] : source.children) {
    const std::vector<const Object*> layers = linked->children_of("Texture");
    const Object* texture = linked->type() == "Texture" ? linked : layers.empty() ? nullptr : layers.front();
    const int map = property == "DiffuseColor" || property.ends_with("baseColor") || property.ends_with("TEX_color_map")
                        ? Material::colour_map
                    : property == "NormalMap"     ? Material::normal_map
                    : property == "EmissiveColor" ? Material::emission_map
                                                  : -1;
    if (property == "TransparentColor") opacity = texture;
    if (map == Material::colour_map) colours = texture;
    if (texture == nullptr || map < 0) continue;
    // A picture is embedded once, in the first video that names it.

    const std::string file = texture->record->child("RelativeFilename").text(0);
    const auto known = std::ranges::find_if(images, [&](const auto& entry) {
      return !file.empty() && entry.first->record->child("RelativeFilename").text(0) == file;
    });
    material.maps[map] = known != images.end() ? known->second : images[texture] = image_of(*texture, path, notes);
  }
  if (colours != nullptr && opacity == colours) material.alpha = AlphaMode::cut_out;
  // A texture replaces the colour instead of being tinted by it.
  if (!material.maps[Material::colour_map].empty()) material.colour = Vec4(1);
  return material;
}

}  // namespace pinion::fbx
