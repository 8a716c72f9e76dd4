#pragma once

#include "rig/coat/growth_surface.h"

// Where a coat's feathers grow, and what has been painted there.
namespace pinion {

struct Root {
  SurfacePoint point;         // on the growth surface
  const Mark* own = nullptr;  // for one that was put there by hand
  Vec3 heading{0};            // of the row that it is in
};

struct Roots {
  std::vector<Root> all;  // those put by hand first, so that a change of count leaves their numbers alone
  float spacing;
  std::map<std::string, int> numbers;  // from 1, of the roles that have a place
};

// Throws, naming the coat, if it is to be scattered over a region with no area.
Roots find_roots(const Groom& coat, const GrowthSurface& growth, Notes& notes);

struct Painted {
  float density, length = 1, width = 1, lift = 0, response = 1;
  Vec3 colour;
  Vec3 flow;
};
// `below`, with the coat's marks over it in their order.
Painted painted_at(const Groom& coat, bool mirrored, Vec3 place, Vec3 normal, Painted below);

}  // namespace pinion
