#pragma once

#include "rig/common/anatomy/part.h"

namespace pinion {

// The artist's word that a part of this role ends here.
struct LimbMark {
  PartKind role = PartKind::leg;
  Vec3 place{0};  // in the world, on or near the skin
  bool operator==(const LimbMark&) const = default;
};

// What the artist has said about a creature. All of it binds the fit.
struct FitHints {
  std::vector<LimbMark> marks;
  int reading = 0;             // 0 is the best reading of the mesh, 1 the next best, and so on
  bool stands_up = false;      // its up is +Y
  bool faces_forward = false;  // it faces +Z
  bool operator==(const FitHints&) const = default;
};

}  // namespace pinion
