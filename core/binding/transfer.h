#pragma once

#include "core/deform/weights.h"
#include "core/mesh/mesh.h"

namespace pinion {

// Weights for `target` from a bound surface in the same space. A vertex copies the nearest point of `source` where that
// is close and faces the same way; the others are filled in smoothly from those that did (Abdrashitov et al. 2023, with
// a harmonic fill). `weights` are for each vertex of `source`, which must have a triangle.
Weights transferred_weights(const TriangleMesh& source, const Weights& weights, const TriangleMesh& target);

}  // namespace pinion
