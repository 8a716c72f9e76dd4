#pragma once

#include "core/mesh/surface_query.h"
#include "core/shape/pieces.h"

namespace pinion {

// A small connected stretch of a surface. Lengths are the mesh's own.
struct Patch {
  Vec3 position{0};  // the middle of its area, which lies inside a limb that is thinner than the patch
  Vec3 normal = kY;  // outwards, judged by which side sees the open air, so flipped faces do not matter
  float area = 0;
  float thickness = 0;  // the shape diameter (Shapira et al. 2008); 0 on a single sheet
  int vertices = 0;     // of the source mesh, which say where the modeller spent detail
  int piece = 0;
  bool hidden = false;          // it sees no open air, as inside a mouth or under another piece
  bool faces_a_piece = false;   // another piece lies straight before or behind it, across open air
  bool covers_a_piece = false;  // the first thing under it is another piece
};

// Where one piece was joined to another. The joins form a tree.
struct PieceJoin {
  std::array<int, 2> pieces;
  Vec3 place;
};

// A surface as one connected graph of evenly sized patches, however finely or coarsely it was modelled.
// Links follow the surface, so limbs that touch without being welded stay apart.
struct PatchGraph {
  std::vector<Patch> patches;
  std::vector<std::array<int, 2>> links;
  std::vector<PieceJoin> joins;
  std::vector<int> patch_of;  // for each vertex of the source mesh
  float spacing = 0;          // between neighbouring patches
  float area = 0;
};

// About `patches` of them. `query` is of `surface.mesh`, which must have some area. Where a limb touches the rest at
// both ends, it is taken to hang from the end that is farther along the unit vector `up`.
PatchGraph make_patches(const PiecedSurface& surface, const SurfaceQuery& query, int patches, Vec3 up = kY);

}  // namespace pinion
