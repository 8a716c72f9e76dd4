#pragma once

#include "core/binding/binder.h"
#include "core/mesh/surface_query.h"

namespace pinion {

// For each joint, the one whose bones lie where its own do in the mirror; -1 if there is none.
std::vector<int> twin_joints(std::span<const Bone> bones, int joint_count, const Plane& plane);

// The weights at a point of the surface, with each joint replaced by `joint_map[joint]` unless that is -1.
void add_weights_at(WeightSum& sum, const TriangleMesh& mesh, const Weights& weights, const SurfacePoint& point,
                    std::span<const int> joint_map);

// Averages each vertex with its mirror image, where the surface has one.
void symmetrise(const SurfaceQuery& surface, const Plane& plane, std::span<const int> twins, Weights& weights);

}  // namespace pinion
