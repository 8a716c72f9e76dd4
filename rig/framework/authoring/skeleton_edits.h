#pragma once

#include "rig/framework/scene/scene.h"

// Building a skeleton by hand. These change the rest pose, and leave every mesh and every other node where it is.
namespace pinion {

Id add_joint(Document& document, const Scene& scene, const Id& parent, Vec3 position_in_world);
// Half way along the bone that ends at `joint`.
Id insert_joint(Document& document, const Scene& scene, const Id& joint);
void move_rest(Document& document, const Scene& scene, const Id& node, const Mat4& world);
void reparent(Document& document, const Scene& scene, const Id& node, const Id& parent);
// Copies the joints and those below them across x = 0; gives the copies.
std::vector<Id> mirror_joints(Document& document, const Scene& scene, const std::vector<Id>& joints);
// Points each joint's +Z at its child, with +Y up.
void orient_joints(Document& document, const Scene& scene, const std::vector<Id>& joints);
// Children and weights pass to a node's parent; constraints that used it go with it.
void remove_items(Document& document, const Scene& scene, const std::vector<Id>& items);

// Half way between where the ray enters the posed meshes and where it next leaves them.
std::optional<Vec3> middle_of_limb(const Scene& scene, std::span<const DeformedMesh> meshes, const Ray& ray);

// Helpers for other edits. Both throw for an item that is gone; `authored_node`, also for a generated one.
int node_index(const Scene& scene, const Id& id);
Node& authored_node(Document& document, const Scene& scene, const Id& id);
std::string unused_name(const Document& document, const Scene& scene, const std::string& wanted);
Mat4 rest_world_of(const Scene& scene, const Id& id);

}  // namespace pinion
