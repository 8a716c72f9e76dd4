#pragma once

#include "core/image.h"
#include "core/math.h"

// Recolouring that keeps a picture's detail. "mesh.frag" does the same sums, so a member looks the same in the viewport
// as in its own exported picture. Colours are linear.
namespace pinion {

// What one member makes of one region. The shader reads it as three vectors.
struct Dye {
  Vec3 colour{0};
  float mark_bias = 0;
  Vec3 mark_colour{0};
  float mark_strength = 0;
  // A mark covers a texel by its fields times these, plus the bias, held between 0 and 1.
  Vec4 mark_weights{0};
};

// What all members share of one material's picture.
struct DyeMap {
  static constexpr float kLightestShade = 4;
  static constexpr int kMostRegions = 256;

  // Red, green and blue are the square roots of a texel's shade over the lightest; alpha is its region.
  Pixels shades;
  Pixels fields;                      // four, from which marks such as spots are cut
  std::vector<std::uint8_t> opacity;  // empty if it is opaque
};

// How a colour differs from its region's mean, and the same difference applied to another colour.
Vec3 shade_of(Vec3 colour, Vec3 mean);
Vec3 shaded(Vec3 colour, Vec3 shade);

Vec3 linear_from_srgb(Vec3 colour);
Vec3 srgb_from_linear(Vec3 colour);

// In sRGB. `dyes` has one for each region.
Pixels dyed_picture(const DyeMap& map, std::span<const Dye> dyes);

}  // namespace pinion
