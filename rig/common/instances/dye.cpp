#include "rig/common/instances/dye.h"

#include <array>
#include <glm/gtc/color_space.hpp>

namespace pinion {
namespace {

// Added before dividing, so that a channel which is nearly zero does not blow its noise up.
float shade_floor(Vec3 colour) { return dot(colour, Vec3(0.08F)) + 0.004F; }

std::uint8_t srgb_byte(float linear) {
  constexpr int kSteps = 4095;
  static const auto table = [] {
    std::array<std::uint8_t, kSteps + 1> bytes{};
    for (int step = 0; step <= kSteps; ++step)
      bytes[step] = static_cast<std::uint8_t>(std::lround(255 * srgb_from_linear(Vec3(step) / float{kSteps}).r));
    return bytes;
  }();
  return table[static_cast<int>(saturate(linear) * kSteps)];
}

}  // namespace

Vec3 shade_of(Vec3 colour, Vec3 mean) {
  return min((colour + shade_floor(mean)) / (mean + shade_floor(mean)), Vec3(DyeMap::kLightestShade));
}

Vec3 shaded(Vec3 colour, Vec3 shade) {
  return clamp((colour + shade_floor(colour)) * shade - shade_floor(colour), 0.F, 1.F);
}

Vec3 linear_from_srgb(Vec3 colour) { return convertSRGBToLinear(colour); }
Vec3 srgb_from_linear(Vec3 colour) { return convertLinearToSRGB(colour); }

Pixels dyed_picture(const DyeMap& map, std::span<const Dye> dyes) {
  Pixels picture = map.shades;
  for (int texel = 0; texel < picture.width * picture.height; ++texel) {
    std::uint8_t* bytes = &picture.rgba[4 * texel];
    const std::uint8_t* fields = &map.fields.rgba[4 * texel];
    const Dye& dye = dyes[bytes[3]];
    const Vec3 root = Vec3(bytes[0], bytes[1], bytes[2]) / 255.F;
    const float cover =
        saturate(dot(dye.mark_weights, Vec4(fields[0], fields[1], fields[2], fields[3])) / 255 + dye.mark_bias);
    const Vec3 colour =
        shaded(mix(dye.colour, dye.mark_colour, cover * dye.mark_strength), root * root * DyeMap::kLightestShade);
    for (int k = 0; k < 3; ++k) bytes[k] = srgb_byte(colour[k]);
    bytes[3] = map.opacity.empty() ? 255 : map.opacity[texel];
  }
  return picture;
}

}  // namespace pinion
