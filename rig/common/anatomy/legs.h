#pragma once

#include "rig/common/anatomy/body.h"
#include "rig/framework/scene/scene.h"

// What walking, retargeting and crowds need to know of legs.
namespace pinion {

// For each joint, the outermost points of the skin that it moves most, from the joint at rest.
using SkinExtents = std::map<Id, std::vector<Vec3>>;
SkinExtents measure_skin_extents(const Body& body, const Scene& scene);

// Any parent-first skeleton at rest, in the world: a rig's nodes, or a crowd member's joints.
struct SkeletonAtRest {
  std::span<const int> parents;
  std::span<const Mat4> worlds;
  std::function<int(const Id&)> node;  // -1 for none
};

// The parts of a body that it can walk on, with the id of the joint at which each touches the ground.
std::vector<const Part*> walking_legs(const Body& body);
Id tip_id(const Body& body, const Part& leg);
// Which guide of the leg is its ankle; the last one if it has no foot.
int ankle_guide(const Body& body, const Part& leg);
// The guide at which a leg starts to bend.
int first_bent_guide(const Part& leg);
// Many legs, or legs that stand out more than down.
bool is_sprawled(const Body& body);

}  // namespace pinion
