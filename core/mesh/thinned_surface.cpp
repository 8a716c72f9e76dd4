#include "core/mesh/thinned_surface.h"

#include <numeric>

#include "core/mesh/topology.h"
#include "core/parallel.h"

namespace pinion {
namespace {

constexpr float kLeastAlikeNormals = 0.87F;  // the cosine of 30°
constexpr float kLongestCollapse = 1.5F;     // in the spacing that the wanted vertices would have if spread evenly
constexpr float kLeastThinning = 0.9F;       // a round that keeps more of the vertices is the last

// For each vertex, itself or the neighbour that takes it in. Those that stay are spread so that few are neighbours.
std::vector<int> hosts_in(const TriangleMesh& mesh, float longest) {
  const Adjacency neighbours(count(mesh.positions), mesh.triangles);
  const std::vector<Vec3> normals = smooth_normals(mesh.positions, mesh.triangles);
  std::vector<int> triangles_at(mesh.positions.size(), 0);
  for (const Triangle& triangle : mesh.triangles) {
    for (const int v : triangle) ++triangles_at[v];
  }
  std::vector<int> hosts(mesh.positions.size(), -1);
  std::vector<float> nearest(mesh.positions.size(), square(longest));
  for (int v = 0; v < count(hosts); ++v) {
    if (hosts[v] >= 0) continue;
    hosts[v] = v;
    nearest[v] = 0;
    for (const int next : neighbours.of(v)) {
      const float gap = length_squared(mesh.positions[next] - mesh.positions[v]);
      const bool is_inner = triangles_at[next] == count(neighbours.of(next));
      if (gap >= nearest[next] || !is_inner || dot(normals[next], normals[v]) < kLeastAlikeNormals) continue;
      nearest[next] = gap;
      hosts[next] = v;
    }
  }
  return hosts;
}

// Replaces each of `hosts` with that vertex's number in the result.
TriangleMesh collapsed(const TriangleMesh& mesh, std::vector<int>& hosts) {
  TriangleMesh coarse;
  std::vector<int> numbers(hosts.size(), -1);
  for (int v = 0; v < count(hosts); ++v) {
    if (hosts[v] != v) continue;
    numbers[v] = count(coarse.positions);
    coarse.positions.push_back(mesh.positions[v]);
  }
  for (int& host : hosts) host = numbers[host];
  coarse.triangles = renumbered_triangles(mesh.triangles, hosts);
  return coarse;
}

}  // namespace

ThinnedSurface::ThinnedSurface(const TriangleMesh& fine, int most) : mesh(fine), vertex(fine.positions.size()) {
  std::iota(vertex.begin(), vertex.end(), 0);
  double area = 0;
  for (const Triangle& triangle : fine.triangles) area += length(area_normal(fine.positions, triangle));
  const float longest = kLongestCollapse * static_cast<float>(std::sqrt(area / most));
  while (count(mesh.positions) > most) {
    std::vector<int> hosts = hosts_in(mesh, longest);
    mesh = collapsed(mesh, hosts);
    for (int& each : vertex) each = hosts[each];
    if (static_cast<float>(count(mesh.positions)) > kLeastThinning * static_cast<float>(count(hosts))) break;
  }
}

std::vector<SurfacePoint> ThinnedSurface::points_under(std::span<const Vec3> positions) const {
  // Vertices and triangles as the two sides of one graph.
  const int first_triangle = count(mesh.positions);
  std::vector<std::array<int, 2>> corners;
  corners.reserve(3 * mesh.triangles.size());
  for (int t = 0; t < count(mesh.triangles); ++t) {
    for (const int v : mesh.triangles[t]) corners.push_back({v, first_triangle + t});
  }
  const Adjacency around(first_triangle + count(mesh.triangles), corners);
  std::vector<SurfacePoint> points(positions.size());
  parallel_each(count(points), 4096, [&](int v) {
    SurfaceHit best;
    for (const int t : around.of(vertex[v]))
      try_nearer(positions[v], mesh.positions, mesh.triangles, t - first_triangle, best);
    points[v] = best.point;
  });
  return points;
}

}  // namespace pinion
