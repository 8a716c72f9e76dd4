#pragma once

#include "rig/coat/hide.h"

// Where a coat's feathers grow, and what has been painted there.
namespace pinion {

struct Root {
  SurfacePoint point;         // on the hide
  const Mark* own = nullptr;  // for one that was put there by hand
  Vec3 heading{0};            // of the row that it is in
};

struct Roots {
  std::vector<Root> all;  // those put by hand first, so that a change of count leaves their numbers alone
  float spacing;
};

// Throws, naming the coat, if it is to be scattered over a region with no area.
Roots find_roots(const Module& coat, const Hide& hide, Notes& notes);

struct Painted {
  float density, length = 1, width = 1, lift = 0, response = 1;
  Vec3 colour;
  Vec3 flow;
};
// `below`, with the coat's marks over it in their order.
Painted painted_at(const Module& coat, bool mirrored, Vec3 place, Vec3 normal, Painted below);

}  // namespace pinion
