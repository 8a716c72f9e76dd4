#pragma once

#include "rig/common/anatomy/body.h"
#include "rig/framework/scene/scene.h"

namespace pinion {

inline constexpr Vec4 kDoubtfulColour{1, 0.4F, 1, 1};

// Linear. Each role has a hue, neighbouring parts of one role differ in shade, and a doubtful part is pink.
Vec4 colour_of(const Body& body, const Part& part);

// For each drawn vertex of one of the scene's meshes, the colours of the parts that move it, blended by its weights.
// A joint that is in no part counts as the nearest above it that is.
std::vector<Vec4> part_colours(const Scene& scene, int mesh, const Body& body);

}  // namespace pinion
