#pragma once

#include "rig/framework/document/creatures.h"
#include "rig/framework/scene/scene.h"

// Creatures and features as wholes.
namespace pinion {

// Refuses an empty name, or another creature's.
void rename_creature(Document& document, const Scene& scene, const Id& creature, const std::string& name);

// Takes out these meshes, with the features, skeletons, constraints and clips that only they had.
void remove_with_rigs(Document& document, const Scene& scene, const std::vector<Id>& meshes);
// With its terrain too, unless something else uses that.
void remove_creature(Document& document, const Scene& scene, const Id& creature);
// The document without its other creatures. Cameras, lights and whatever the creature walks on stay.
Document creature_by_itself(const Document& document, const Scene& scene, const Id& creature);

// With all that is built on it, and the shots that were taken through it. Keys are kept for when it returns. Meshes
// that were bound to its joints are left at rest.
void remove_feature(Document& document, const Scene& scene, const Id& feature);

// Waypoints, zones, footprints and the like: each is left to the feature that put it in the scene.
void move_marker(Document& document, const Scene& scene, const Id& marker, Vec3 place, Vec3 normal = Vec3(0));
void remove_markers(Document& document, const Scene& scene, const std::vector<Id>& markers);

// Gives a mesh with no skin a node of its own to carry it, at the origin.
void carry_at_origin(Document& document, MeshItem& mesh);

}  // namespace pinion
