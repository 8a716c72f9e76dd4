#pragma once

#include "core/binding/binder.h"
#include "rig/common/anatomy/body.h"
#include "rig/framework/scene/scene.h"

namespace pinion {

// The authored node that carries a floor or specks which share a mesh with a creature. It is no joint of its skeleton.
inline constexpr std::string_view kStillNode = "scenery";

// Joints as the binder takes them, in the space of the meshes that are to be bound.
struct BindSkeleton {
  std::vector<Id> joints;
  std::vector<int> parents;         // for each joint, the one that its skin continues, or -1
  std::vector<Mat4> inverse_binds;  // for each joint; empty for the rest pose
  std::vector<Bone> bones;
};

BindSkeleton skeleton_from_guides(const Body& body);

// The joints that these meshes are skinned to and all below them, in the pose in which the meshes were modelled, which
// may not be the rest pose. For meshes with no skin, every authored joint at rest. It may have no joints.
BindSkeleton skeleton_from_joints(const Document& document, const Scene& scene, const std::vector<MeshItem>& meshes);

}  // namespace pinion
