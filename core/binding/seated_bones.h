#pragma once

#include "core/binding/binder.h"
#include "core/binding/skin_volume.h"

namespace pinion {

// A bone, and how it lies in the mesh.
struct SeatedBone : Bone {
  float radius = 0;  // of the body around it, where that is thin
  int piece = -1;    // the one that surrounds it, if any does
};

// Ends the open bones, and leaves out those that cannot be meant to deform: roots, targets and the links to them.
std::vector<SeatedBone> seat_bones(const SkinVolume& volume, std::vector<Bone> bones);

}  // namespace pinion
