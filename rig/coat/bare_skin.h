#pragma once

#include "rig/coat/head_shape.h"

namespace pinion {

// Where nothing grows.
struct BareSkin {
  std::vector<bool> triangles;  // whole pieces and materials: eyeballs, teeth, claws, horns and props
  std::vector<bool> samples;    // those, and beaks, noses, mouths, feet and membranes
  std::vector<bool> hidden;     // samples inside the body. A coat runs up to these without thinning out
};

BareSkin find_bare_skin(const GrowthSurface& growth, const SkinSurvey& survey, const ModelledAnatomy& anatomy,
                        const std::optional<HeadShape>& head);

}  // namespace pinion
