#pragma once

#include "rig/framework/document/items.h"

namespace pinion {

enum class PieceKind { feather, scale, quill, fur, hair, round_scale };
inline constexpr std::array kPieceNames{"feather", "scale", "quill", "fur", "hair", "round_scale"};

// Whether it is the material of a coat of fur or hair, which have a pass of their own.
inline bool is_fur(const Material& material) { return material.name == "coat_fur" || material.name == "coat_hair"; }

inline bool lies_flat(PieceKind kind) { return kind != PieceKind::quill && kind != PieceKind::hair; }

// The root is its first vertex, at the origin; it is one unit long along +Z, and about one wide.
Mesh make_piece(PieceKind kind);
// Pale, so that each instance's own colour shows.
Material piece_material(PieceKind kind);
// Its usual width and length in spacings, and its lift in radians.
Vec3 usual_shape(PieceKind kind);

}  // namespace pinion
