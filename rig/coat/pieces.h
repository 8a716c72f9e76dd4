#pragma once

#include "rig/document/items.h"

namespace pinion {

enum class PieceKind { feather, scale, quill, fur };

// The root is its first vertex, at the origin; it is one unit long along +Z, and about one wide.
Mesh make_piece(PieceKind kind);
// Pale, so that each instance's own colour shows.
Material piece_material(PieceKind kind);
// Its usual width and length in spacings, and its lift in radians.
Vec3 usual_shape(PieceKind kind);

}  // namespace pinion
