#pragma once

#include "rig/common/anatomy/shape/body_surface.h"

// Separate pieces that a creature wears or holds.
namespace pinion::fitting {

// For each piece, whether it is a skirt, a cape or a brim: thin pieces with no twin, draped over other pieces.
std::vector<bool> find_garments(const PiecedSurface& surface);

// Something held or worn on one side.
struct Prop {
  std::vector<int> pieces;
  Vec3 grip;  // where it is joined to the body
  Vec3 end;   // its farthest point from there
};

// Long pieces with no twin that are joined to the body well off its plane of symmetry, with what hangs from them.
std::vector<Prop> find_props(const BodySurface& body, Vec3 left);

// One bone from the grip to the end, on the nearest bone of `parts`.
Part prop_part(const Prop& prop, int number, std::span<const Part> parts);

}  // namespace pinion::fitting
