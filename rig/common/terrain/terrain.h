#pragma once

#include "core/mesh/ground.h"
#include "rig/common/terrain/route.h"
#include "rig/framework/scene/steps.h"

// The ground that a walk, a swarm or a crowd goes over, and its way.
namespace pinion {

// The terrain in the still pose. Throws if it has no area.
std::shared_ptr<const Ground> ground_of(const Routed& routed, const Simulation& simulation);
// The terrain that the scene's other features use, which a new one starts with.
std::vector<Id> terrain_in_use(const Document& document);

// Adds a model's meshes as terrain, with names that start with "ground". Throws, naming it, if it is empty.
void add_terrain(Document& document, const Id& routed, const Document& model, const std::string& model_name);
// Uses meshes that are in the scene already.
void set_terrain(Document& document, const Id& routed, const std::vector<Id>& meshes);

// At that index, or past the end.
void add_waypoint(Routed& routed, const Waypoint& point, int index);
// The index of the waypoint that a marker stands for, or -1.
int waypoint_index(const Routed& routed, const Id& marker);
void move_waypoint(Routed& routed, const Id& marker, Vec3 place, Vec3 normal);
void remove_waypoints(Routed& routed, const std::vector<Id>& markers);

bool is_terrain(const Document& document, const Id& mesh);

}  // namespace pinion
