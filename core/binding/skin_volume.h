#pragma once

#include "core/mesh/surface_query.h"
#include "core/mesh/topology.h"
#include "core/shape/solid.h"

namespace pinion {

// A welded mesh, its connected pieces, and which places lie in the open air around it.
class SkinVolume {
 public:
  explicit SkinVolume(const TriangleMesh& mesh);

  const TriangleMesh& mesh() const { return surface.mesh(); }
  int piece_of_triangle(int triangle) const { return pieces[mesh().triangles[triangle][0]]; }
  bool in_air(Vec3 place) const;
  // How much of the way from a point of the surface to `goal` is through the air, as a length.
  float air_between(Vec3 start, Vec3 goal) const;

  SurfaceQuery surface;
  Solid solid;
  float size;  // the diagonal of its box
  Adjacency neighbours;
  std::vector<int> pieces;  // for each vertex
  int piece_count;
};

}  // namespace pinion
