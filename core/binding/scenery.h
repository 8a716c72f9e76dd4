#pragma once

#include "core/binding/binder.h"

namespace pinion {

// For each vertex of a welded mesh, whether it is no part of the creature that has these bones: a floor or a plinth
// beneath it (level along Y), or a speck in the air. Some triangle always stays.
std::vector<bool> find_scenery(const TriangleMesh& mesh, std::span<const Bone> bones);

}  // namespace pinion
