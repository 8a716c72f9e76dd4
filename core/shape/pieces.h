#pragma once

#include "core/mesh/mesh.h"

namespace pinion {

// A connected stretch of a welded surface.
struct SurfacePiece {
  Box box;
  float area = 0;
  int triangles = 0;
  Vec3 centre{0};  // of its area
};

// A welded surface, and which piece each vertex is in. Every vertex belongs to a triangle.
struct PiecedSurface {
  TriangleMesh mesh;
  std::vector<int> piece_of;
  std::vector<SurfacePiece> pieces;
};

// Leaves out the vertices that no triangle uses, and welds nothing.
PiecedSurface find_pieces(const TriangleMesh& mesh);

// The model that a file shows, apart from what merely surrounds it.
struct Subject {
  PiecedSurface surface;
  std::vector<Box> floors;  // the boxes of the sheets, slabs and plinths that it stands on
};

// Welds the triangles, then leaves out loose vertices, floors (level along Y) and specks far from the rest.
// The surface is empty if no triangle has an area.
Subject find_subject(const TriangleMesh& mesh);

// The same surface without the pieces for which `dropped` is true.
PiecedSurface without_pieces(const PiecedSurface& surface, const std::vector<bool>& dropped);

// Whether another piece has about the same triangles and area, as the two of a mirrored pair have in any pose.
bool has_twin_piece(std::span<const SurfacePiece> pieces, int piece);

}  // namespace pinion
