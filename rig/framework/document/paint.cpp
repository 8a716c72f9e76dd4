#include "rig/framework/document/paint.h"

namespace pinion {

MaterialPainter::MaterialPainter(const Material& material) : tint_(material.colour) {
  try {
    if (const Image& map = material.maps[Material::colour_map]; !map.empty())
      pixels_ = decode_image(*map.bytes, map.name);
  } catch (const Error&) {
    pixels_ = {};  // the viewport shows such a texture as white too
  }
}

Vec3 MaterialPainter::colour_at(const Mesh& mesh, const Triangle& corners, Vec3 barycentric) const {
  const auto between = [&](const auto& values) {
    return values[corners[0]] * barycentric.x + values[corners[1]] * barycentric.y + values[corners[2]] * barycentric.z;
  };
  Vec3 colour =
      pow(tint_ * (mesh.corner_colours.empty() ? Vec3(1) : Vec3(between(mesh.corner_colours))), Vec3(1 / 2.2F));
  if (pixels_.rgba.empty() || mesh.corner_uvs.empty()) return colour;
  const glm::ivec2 size(pixels_.width, pixels_.height),
      pixel = clamp(glm::ivec2(fract(between(mesh.corner_uvs)) * Vec2(size)), glm::ivec2(0), size - 1);
  for (int k = 0; k < 3; ++k) colour[k] *= static_cast<float>(pixels_.rgba[4 * (pixel.y * size.x + pixel.x) + k]) / 255;
  return colour;
}

}  // namespace pinion
