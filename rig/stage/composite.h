#pragma once

#include <functional>

#include "core/image.h"
#include "rig/framework/document/film.h"

// From passes to a finished picture, with no graphics card.
namespace pinion {

// Linear light, already multiplied by alpha; top row first.
struct FloatImage {
  int width = 0;
  int height = 0;
  std::vector<Vec4> pixels;
};

// `pass_of` gives a pass of a layer, and a depth blur keeps what is `focus_distance` away sharp.
FloatImage composite(std::span<const CompositeStep> steps,
                     const std::function<const FloatImage&(const std::string&, Pass)>& pass_of, float focus_distance);

// Turns light into what a screen shows: exposure, the night grade and tone mapping, over a background or a plate.
class Developer {
 public:
  Developer(const Settings& settings, const Image& plate);
  Pixels develop(const FloatImage& light, bool transparent) const;

 private:
  float gain_;
  float night_;
  Vec3 background_;
  Pixels plate_;
};

// A pass in eight bits, with no grade or tone mapping. Depth runs from white at the camera to mid grey at `far`.
Pixels pass_pixels(const FloatImage& image, Pass pass, float far);

// With bilinear filtering, from 0 to 1 both in place and in value.
Vec4 sample_pixels(const Pixels& pixels, Vec2 place);
// Pictures of one size, row by row.
Pixels contact_sheet(std::span<const Pixels> pictures, int columns);

}  // namespace pinion
