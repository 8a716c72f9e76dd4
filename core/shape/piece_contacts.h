#pragma once

#include "core/shape/patches.h"

namespace pinion {

// Links the patches of separate pieces, and records the joins. Only the firmest contacts that make the surface one
// whole are used, so a hand that rests on a thigh stays joined to its wrist alone. A piece that touches nothing is
// bridged to the nearest.
// `points` are spread closely over `surface`, and `graph.patch_of` has an entry for each.
void join_pieces(const PiecedSurface& surface, const SurfaceQuery& query, std::span<const Vec3> points, Vec3 up,
                 PatchGraph& graph);

}  // namespace pinion
