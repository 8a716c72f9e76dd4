#pragma once

#include "io/import/raw_scene.h"

// What BVH leaves open, and Assimp's reader does not settle.
namespace pinion {

// Assimp ends a joint's name at a space, so in the lines that it is given this letter stands for one.
inline constexpr char kSpaceInBvhName = '\x1f';

// Puts the spaces back in names, stands a Z-up motion upright, and, where the offsets only lay every bone along one
// axis, takes the first frame for the rest pose. The motion itself stays as it is.
void settle_bvh(RawScene& raw);

}  // namespace pinion
