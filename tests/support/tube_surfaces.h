#pragma once

#include "core/mesh/mesh.h"

namespace pinion::test {

// A rounded tube through some points, which may be flattened into a blade.
struct Tube {
  struct Point {
    Vec3 place;
    float radius;
  };
  std::vector<Point> points;
  Vec3 thin_axis = kY;  // the unit direction in which it is flattened
  float flatness = 1;   // its thickness that way, over its width
};

// Each tube as a closed piece of its own, overlapping the others, as a kit-bashed model has them.
TriangleMesh separate_surface(std::span<const Tube> tubes, int sides);
// Their union as one evenly divided skin, as a scan or a generated mesh has it. What touches is fused.
TriangleMesh fused_surface(std::span<const Tube> tubes, int cells_along);

}  // namespace pinion::test
