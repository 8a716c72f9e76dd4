#pragma once

#include "core/shape/geodesics.h"

namespace pinion {

// The band of a surface at one distance from a tip.
struct Ring {
  Vec3 centre{0};
  float radius = 0;     // of a circle with the same perimeter
  float spread = 0;     // the root mean square of its distance from the centre
  float thickness = 0;  // the mean shape diameter
};

// A surface as it is met on the way from one tip: a curve with thickness, which is a limb as far as `exit` says.
struct Protrusion {
  int tip = 0;
  float prominence = 0;
  PatchField distances;     // from the tip
  float step = 0;           // between rings
  std::vector<Ring> rings;  // from the tip, over the whole surface

  const Ring& ring_at(float distance) const {
    return rings[std::clamp(static_cast<int>(std::lround(distance / step)), 0, count(rings) - 1)];
  }
  // The distance between `least` and `most` beyond which the rings swell for good, as they spread over a trunk.
  // A palm or a thigh swells too, but is outweighed by the length of limb that it leads to.
  float exit(float least, float most) const;
};

Protrusion trace_protrusion(const PatchGraph& graph, const Geodesics& geodesics, Peak peak);

}  // namespace pinion
