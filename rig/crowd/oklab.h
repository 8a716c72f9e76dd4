#pragma once

#include "core/math.h"

// Björn Ottosson's colour space, in which equal distances look about equally different: lightness from 0 to 1, then the
// green-red and blue-yellow axes.
namespace pinion {

inline Vec3 oklab_from_linear(Vec3 colour) {
  const Vec3 cones(std::cbrt(dot(colour, {0.4122215F, 0.5363325F, 0.0514460F})),
                   std::cbrt(dot(colour, {0.2119035F, 0.6806995F, 0.1073970F})),
                   std::cbrt(dot(colour, {0.0883025F, 0.2817188F, 0.6299787F})));
  return {dot(cones, {0.2104543F, 0.7936178F, -0.0040720F}), dot(cones, {1.9779985F, -2.4285922F, 0.4505937F}),
          dot(cones, {0.0259040F, 0.7827718F, -0.8086758F})};
}

// Held within what a screen can show.
inline Vec3 linear_from_oklab(Vec3 lab) {
  const Vec3 roots(dot(lab, {1, 0.3963378F, 0.2158038F}), dot(lab, {1, -0.1055613F, -0.0638542F}),
                   dot(lab, {1, -0.0894842F, -1.2914855F}));
  const Vec3 cones = roots * roots * roots;
  return clamp(
      Vec3(dot(cones, {4.0767417F, -3.3077116F, 0.2309699F}), dot(cones, {-1.2684380F, 2.6097574F, -0.3413194F}),
           dot(cones, {-0.0041961F, -0.7034186F, 1.7076147F})),
      0.F, 1.F);
}

// The same space by lightness, chroma and hue.
struct Oklch {
  float lightness = 0;
  float chroma = 0;
  float hue = 0;  // degrees from -180 to 180: red is 30, yellow 105, green 140 and blue -100

  static Oklch of(Vec3 linear) {
    const Vec3 lab = oklab_from_linear(linear);
    return {lab.x, std::hypot(lab.y, lab.z), degrees(std::atan2(lab.z, lab.y))};
  }
  Vec3 linear() const {
    return linear_from_oklab({lightness, chroma * std::cos(radians(hue)), chroma * std::sin(radians(hue))});
  }
};

inline float colour_difference(Vec3 a, Vec3 b) { return distance(oklab_from_linear(a), oklab_from_linear(b)); }

}  // namespace pinion
