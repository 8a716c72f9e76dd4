#pragma once

#include "rig/common/anatomy/shape/body_surface.h"

namespace pinion::fitting {

// Two protrusions that may be a creature's left and right, judged with no plane of symmetry.
struct Twins {
  std::array<const Protrusion*, 2> sides;
  float length;    // from either tip to where it leaves the trunk
  float mismatch;  // in squared standard deviations

  Vec3 base(int side) const { return sides[side]->ring_at(length).centre; }
};

// Every two whose thickness along their length is alike, and which lie alike to the rest of the surface.
std::vector<Twins> find_twins(const BodySurface& body);

// How far their bases are from mirroring each other, in squared standard deviations. A bent trunk is allowed for.
float mirror_mismatch(const BodySurface& body, const Twins& twins, const Plane& plane);

}  // namespace pinion::fitting
