#pragma once

#include "core/deform/weights.h"
#include "core/mesh/topology.h"

namespace pinion {

// A surface as points with areas, and conductances between them. These are cotangent weights kept positive, so
// slivers and non-manifold edges cannot break the solve.
struct SurfaceGraph {
  struct Link {
    int a;
    int b;
    float conductance;
  };
  std::vector<Vec3> positions;
  std::vector<float> areas;
  std::vector<Link> links;  // a pair may repeat
};

SurfaceGraph graph_of(const TriangleMesh& mesh);

// A graph of about `points` connected patches, so that the cost of the solve does not grow with the mesh.
struct CoarseGraph {
  SurfaceGraph graph;
  std::vector<int> patch_of;  // for each fine point
  float spacing = 0;

  CoarseGraph(const SurfaceGraph& fine, const Adjacency& neighbours, int points);
  Weights refine(const Weights& coarse, std::span<const Vec3> fine_positions) const;
};

// What a point would have if nothing spread, and how firmly it holds to that, per unit of area.
struct Claim {
  VertexWeights weights;
  float firmness;
};

// The steady state of the claims' diffusion over the graph.
Weights diffuse(const SurfaceGraph& graph, std::span<const Claim> claims, int joint_count);

}  // namespace pinion
