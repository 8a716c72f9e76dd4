#include "core/binding/surface_graph.h"

#include <numeric>

#include "core/parallel.h"

namespace pinion {

SurfaceGraph graph_of(const TriangleMesh& mesh) {
  SurfaceGraph graph{mesh.positions, std::vector<float>(mesh.positions.size(), 0)};
  graph.links.reserve(3 * mesh.triangles.size());
  for (const Triangle& triangle : mesh.triangles) {
    const float area = length(area_normal(mesh.positions, triangle));
    for (int k = 0; k < 3; ++k) {
      const int apex = triangle[k], a = triangle[(k + 1) % 3], b = triangle[(k + 2) % 3];
      const float cotangent = dot(mesh.positions[a] - mesh.positions[apex], mesh.positions[b] - mesh.positions[apex]) /
                              std::max(2 * area, 1e-30F);
      graph.links.push_back({a, b, std::clamp(cotangent / 2, 0.005F, 20.F)});
      graph.areas[apex] += area / 3;
    }
  }
  return graph;
}

CoarseGraph::CoarseGraph(const SurfaceGraph& fine, const Adjacency& neighbours, int points)
    : patch_of(fine.positions.size(), -1),
      spacing(std::sqrt(std::accumulate(fine.areas.begin(), fine.areas.end(), 0.0) / points)) {
  // Seeds are spread over the surface at least a spacing apart, and each takes the points nearest to it.
  std::vector<float> nearest(fine.positions.size(), kInfinity);
  std::vector<int> front;
  for (int seed = 0; seed < count(patch_of); ++seed) {
    if (nearest[seed] < square(0.85F * spacing)) continue;
    patch_of[seed] = count(graph.positions);
    nearest[seed] = 0;
    graph.positions.push_back(fine.positions[seed]);
    for (front = {seed}; !front.empty();) {
      const int from = front.back();
      front.pop_back();
      for (const int next : neighbours.of(from)) {
        const float gap = length_squared(fine.positions[next] - fine.positions[seed]);
        if (gap >= std::min(nearest[next], square(spacing))) continue;
        nearest[next] = gap;
        patch_of[next] = patch_of[seed];
        front.push_back(next);
      }
    }
  }
  graph.areas.assign(graph.positions.size(), 0);
  for (int v = 0; v < count(patch_of); ++v) graph.areas[patch_of[v]] += fine.areas[v];
  for (const auto& [a, b, conductance] : fine.links) {
    if (patch_of[a] == patch_of[b]) continue;
    // The same width of border, over the longer way between the patches.
    const float apart = std::max(distance(graph.positions[patch_of[a]], graph.positions[patch_of[b]]), 0.5F * spacing);
    graph.links.push_back(
        {patch_of[a], patch_of[b], conductance * distance(fine.positions[a], fine.positions[b]) / apart});
  }
}

Weights CoarseGraph::refine(const Weights& coarse, std::span<const Vec3> fine_positions) const {
  std::vector<std::array<int, 2>> pairs;
  pairs.reserve(graph.links.size());
  for (const SurfaceGraph::Link& link : graph.links) pairs.push_back({link.a, link.b});
  const Adjacency patches(count(coarse), pairs);
  Weights weights(fine_positions.size());
  parallel_ranges(count(weights), 1024, [&](int begin, int end) {
    WeightSum sum;
    for (int v = begin; v < end; ++v) {
      const auto add = [&](int patch) {
        const float gap = distance(graph.positions[patch], fine_positions[v]) / (1.5F * spacing);
        if (gap < 1) sum.add(coarse[patch], square(1 - gap * gap));
      };
      add(patch_of[v]);
      std::ranges::for_each(patches.of(patch_of[v]), add);
      weights[v] = sum.take();
    }
  });
  return weights;
}

}  // namespace pinion
