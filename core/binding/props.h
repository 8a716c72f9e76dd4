#pragma once

#include "core/binding/claims.h"
#include "core/binding/joint_tree.h"

namespace pinion {

// For each piece of the mesh, the joint that carries it rigidly, or -1. This takes the props' bones that have a piece
// to themselves out of `bones`.
std::vector<int> take_prop_bones(const SkinVolume& volume, std::vector<SeatedBone>& bones);

// Adds to `carriers` what is held or worn and has no bone of its own: solid pieces that stand clear of the body but for
// one grip. Such pieces that touch are one prop.
void find_held_props(const SkinVolume& volume, const JointTree& tree, const ClaimedSurface& surface,
                     std::vector<int>& carriers);

}  // namespace pinion
