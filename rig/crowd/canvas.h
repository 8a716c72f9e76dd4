#pragma once

#include "rig/crowd/body_zones.h"

// A material's picture, cut into patches of one colour.
namespace pinion {

// A triangle of one of the skins.
struct Facet {
  const RestSkin* skin;
  Triangle corners;

  template <class Value>
  Value blend(const std::vector<Value>& values, Vec3 shares) const {
    return values[corners[0]] * shares.x + values[corners[1]] * shares.y + values[corners[2]] * shares.z;
  }
  float area() const { return length(area_normal(skin->places, corners)); }
};

// All the slots that show one picture in one colour; or one slot that has no picture.
struct Canvas {
  const Material* material;
  std::vector<std::array<int, 2>> slots;  // by mesh and slot
  std::vector<Facet> facets;
  bool has_picture = false;
  bool has_room = false;  // its UVs give each part of the surface texels of its own, so that marks can be drawn

  // A square; of one texel, for a material with no picture.
  int size = 1;
  std::vector<Vec4> colours;                // linear, with opacity
  std::vector<int> patches;                 // from 0; -1 where no facet lies
  std::vector<Vec3> patch_colours;          // the mean of all that is of its colour, wherever it is
  std::vector<std::array<int, 2>> borders;  // the pairs of patches that touch

  int texel_at(const Facet& facet, Vec3 shares) const;
};

// Meshes that are coloured by their vertices have none, and nor have pictures that cannot be read.
std::vector<Canvas> make_canvases(const Prototype& prototype, std::span<const RestSkin> skins);

// Calls `visit(texel, shares)` for each texel of a square picture whose centre the facet covers; failing any, for the
// one under its middle.
void each_texel(const Facet& facet, int size, const std::function<void(int, Vec3)>& visit);

// For each texel of a square, the nearest that `is_set`; -1 if none is.
std::vector<int> nearest_set_texels(int size, const std::function<bool(int)>& is_set);

}  // namespace pinion
