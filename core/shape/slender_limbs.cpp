#include "core/shape/slender_limbs.h"

#include <queue>

#include "core/mesh/topology.h"

namespace pinion {
namespace {

constexpr int kSlices = 24;

// Thin if a face that looks the other way lies close behind it. Faces of other parts that pass through are skipped.
bool is_thin(const SurfaceQuery& surface, int index, float thickness) {
  const TriangleMesh& mesh = surface.mesh();
  const Vec3 middle = SurfacePoint{index, Vec3(1.F / 3)}.interpolate(mesh.positions, mesh.triangles);
  const Vec3 normal = unit_or(area_normal(mesh.positions, mesh.triangles[index]), kY);
  int entered = 0;
  for (std::optional<SurfaceHit> hit = SurfaceHit{.distance = 0};
       (hit = surface.cast({middle, -normal}, hit->distance + 1e-3F * thickness, thickness));) {
    entered += dot(area_normal(mesh.positions, mesh.triangles[hit->point.triangle]), normal) < 0 ? -1 : 1;
    if (entered < 0) return true;
  }
  return false;
}

std::vector<float> distances_from(std::span<const int> sources, std::span<const Vec3> positions,
                                  const Adjacency& neighbours) {
  std::vector<float> distances(positions.size(), kInfinity);
  std::priority_queue<std::pair<float, int>> front;
  for (const int v : sources) distances[v] = 0, front.emplace(0, v);
  for (; !front.empty();) {
    const int from = front.top().second;
    front.pop();
    for (const int to : neighbours.of(from)) {
      const float total = distances[from] + distance(positions[from], positions[to]);
      if (total < distances[to]) distances[to] = total, front.emplace(-total, to);
    }
  }
  return distances;
}

// The middles of the rings in which equal distances cut the limb.
std::vector<Vec3> centre_line(std::span<const Triangle> triangles, std::span<const Vec3> positions,
                              std::span<const float> distances, float farthest) {
  std::vector<Vec3> line;
  for (int slice = kSlices; slice >= 0; --slice) {
    const float level = farthest * mix(0.01F, 0.99F, static_cast<float>(slice) / kSlices);
    Box ring;
    for (const Triangle& triangle : triangles) {
      for (int k = 0; k < 3; ++k) {
        const int a = triangle[k], b = triangle[(k + 1) % 3];
        if ((distances[a] < level) != (distances[b] < level))
          ring.add(mix(positions[a], positions[b], (level - distances[a]) / (distances[b] - distances[a])));
      }
    }
    if (!ring.empty()) line.push_back(ring.centre());
  }
  return line;
}

}  // namespace

std::vector<std::vector<Vec3>> slender_limbs(const SurfaceQuery& surface, float thickness, Vec3 core) {
  const TriangleMesh& mesh = surface.mesh();
  const int size = count(mesh.positions);
  std::vector<float> thin_share(size, 0), areas(size, 1e-30F);
  for (int t = 0; t < count(mesh.triangles); ++t) {
    const float area = length(area_normal(mesh.positions, mesh.triangles[t])),
                thin = is_thin(surface, t, thickness) ? area : 0;
    for (const int v : mesh.triangles[t]) thin_share[v] += thin, areas[v] += area;
  }
  std::vector<Triangle> thin;
  std::vector<bool> touches_thick(size);
  for (const Triangle& triangle : mesh.triangles) {
    const bool all_thin = std::ranges::all_of(triangle, [&](int v) { return thin_share[v] > 0.3F * areas[v]; });
    if (all_thin) thin.push_back(triangle);
    for (const int v : triangle) touches_thick[v] = touches_thick[v] || !all_thin;
  }
  const Adjacency neighbours(size, thin);
  const std::vector<int> labels = neighbours.component_labels();
  std::vector<std::vector<Triangle>> limbs(label_count(labels));
  for (const Triangle& triangle : thin) limbs[labels[triangle[0]]].push_back(triangle);

  std::vector<std::vector<Vec3>> lines;
  for (const std::vector<Triangle>& limb : limbs) {
    if (count(limb) < 8) continue;
    const auto farthest_in = [&](const std::vector<float>& distances) {
      return best_index(size, [&](int v) { return distances[v] < kInfinity ? distances[v] : -1; });
    };
    const auto from = [&](int v) { return distances_from(std::array{v}, mesh.positions, neighbours); };
    const int one_end = farthest_in(from(limb[0][0]));
    std::array distances{from(one_end), std::vector<float>()};
    const int other_end = farthest_in(distances[0]);
    distances[1] = from(other_end);
    // The root is the end beside thick surface, or else the one nearer the middle of the body.
    const auto rootedness = [&](int end) {
      float to_thick = distances[0][other_end];
      for (int v = 0; v < size; ++v) to_thick = touches_thick[v] ? std::min(to_thick, distances[end][v]) : to_thick;
      return -to_thick - distance(mesh.positions[end == 0 ? one_end : other_end], core);
    };
    std::vector<Vec3> line =
        centre_line(limb, mesh.positions, distances[best_index(2, rootedness)], distances[0][other_end]);
    // Limbs that are joined by thin surface give a line that wanders between them, or runs from one tip to another.
    const auto in_limb = [&](Vec3 point) { return surface.nearest(point, 0.6F * thickness).has_value(); };
    if (count(line) < 3 || !std::ranges::all_of(line, in_limb)) continue;
    const float nearest = distance(std::ranges::min(line, {}, [&](Vec3 point) { return distance(point, core); }), core);
    if (distance(line.back(), core) - nearest < 0.2F * distances[0][other_end]) lines.push_back(std::move(line));
  }
  return lines;
}

}  // namespace pinion
