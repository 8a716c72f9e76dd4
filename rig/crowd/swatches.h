#pragma once

#include "rig/crowd/canvas.h"

namespace pinion {

// A patch of a canvas, with where on the body it lies. Areas are square metres.
struct Swatch {
  int canvas = 0;
  Vec3 family{0};  // the mean of all that is of its colour on the canvas
  Vec3 colour{0};  // its own mean
  float area = 0;
  float seen = 0;  // the area that nothing covers
  float from_above = 0;
  float on_face = 0;  // what shows of it in the middle of the head, from the front
  std::array<float, kBodyZones> zones{};
  Box box;  // of what is on the head, in the creature's axes, with the right side folded onto the left
  std::vector<int> neighbours;

  float share_in(BodyZone zone) const { return area > 0 ? zones[static_cast<int>(zone)] / area : 0; }
};

// The whole surface of a prototype, as swatches.
struct Survey {
  explicit Survey(const Prototype& prototype);
  Survey(const Survey&) = delete;
  Survey& operator=(const Survey&) = delete;

  std::vector<RestSkin> skins;
  std::vector<Canvas> canvases;
  std::vector<int> first_swatches;  // for each canvas; its patches follow in order
  std::vector<Swatch> swatches;
  float area = 0;
  float seen = 0;
  float height = 0;
};

}  // namespace pinion
