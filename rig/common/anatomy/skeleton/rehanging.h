#pragma once

#include <functional>
#include <map>

#include "rig/common/anatomy/part.h"

namespace pinion {

// Controls, IK and gaits need each joint of a part to hang from the one before it, and the first from the part that it
// grows on. Files often differ: a foot hangs from the root, or a twist joint comes between a thigh and its shin.
// Gives those joints, each with the joint that it should hang from. `parent_of` gives a node's parent in the file, or
// an empty id.
std::map<Id, Id> rehung_joints(std::span<const Part> parts, const std::function<Id(const Id&)>& parent_of);

}  // namespace pinion
