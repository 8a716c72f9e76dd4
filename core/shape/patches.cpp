#include "core/shape/patches.h"

#include <unordered_map>

#include "core/mesh/topology.h"
#include "core/parallel.h"
#include "core/shape/fused_contacts.h"
#include "core/shape/piece_contacts.h"

namespace pinion {
namespace {

constexpr float kLongestEdge = 0.7F;         // spacings: short enough that every patch has vertices of its own
constexpr float kPatchRadius = 0.8F;         // spacings: seeds this far apart give about one patch to a square spacing
constexpr float kFinestSpacing = 1 / 600.F;  // of the diagonal, so that a hair-thin mesh is not cut without end
constexpr float kRayStart = 0.01F;           // spacings: clears the triangle that a ray leaves
constexpr float kProbeSpread = 0.45F;        // radians: the cone of rays that measures thickness
constexpr float kSkySpread = 1.0F;           // radians: the cone of rays that looks for open air
constexpr int kConeRays = 5;                 // one along the axis, and the rest around it
constexpr float kFacingReach = 15;           // spacings: as far as a skirt stands from the legs

// Splits edges at their middles until none is longer than `longest`. The source's vertices keep their numbers.
PiecedSurface subdivided(const PiecedSurface& source, float longest) {
  PiecedSurface fine{{source.mesh.positions}, source.piece_of};
  std::vector<Vec3>& positions = fine.mesh.positions;
  std::unordered_map<std::uint64_t, int> middles;
  std::vector<Triangle> waiting(source.mesh.triangles.rbegin(), source.mesh.triangles.rend());
  while (!waiting.empty()) {
    Triangle triangle = waiting.back();
    waiting.pop_back();
    const auto edge = [&](int k) { return length_squared(positions[triangle[k]] - positions[triangle[(k + 1) % 3]]); };
    std::ranges::rotate(triangle, triangle.begin() + best_index(3, edge));
    if (edge(0) <= square(longest)) {
      fine.mesh.triangles.push_back(triangle);
      continue;
    }
    const auto [a, b, c] = triangle;
    const std::uint64_t key = static_cast<std::uint64_t>(std::min(a, b)) << 32 | static_cast<unsigned>(std::max(a, b));
    const auto [middle, is_new] = middles.try_emplace(key, count(positions));
    if (is_new) {
      positions.push_back((positions[a] + positions[b]) / 2.F);
      fine.piece_of.push_back(fine.piece_of[a]);
    }
    waiting.push_back({a, middle->second, c});
    waiting.push_back({middle->second, b, c});
  }
  return fine;
}

// Seeds are spread at least `radius` apart, and each takes the connected vertices that are nearest to it.
std::vector<int> clustered(std::span<const Vec3> positions, const Adjacency& neighbours, float radius) {
  std::vector<int> patch_of(positions.size(), -1);
  std::vector<float> nearest(positions.size(), square(radius));
  std::vector<int> front;
  for (int seed = 0, patches = 0; seed < count(positions); ++seed) {
    if (patch_of[seed] >= 0) continue;
    patch_of[seed] = patches++;
    nearest[seed] = 0;
    for (front = {seed}; !front.empty();) {
      const int from = front.back();
      front.pop_back();
      for (const int next : neighbours.of(from)) {
        const float gap = length_squared(positions[next] - positions[seed]);
        if (gap >= nearest[next]) continue;
        nearest[next] = gap;
        patch_of[next] = patch_of[seed];
        front.push_back(next);
      }
    }
  }
  return patch_of;
}

Vec3 cone_ray(Vec3 axis, float spread, int ray) {
  if (ray == 0) return axis;
  const Vec3 aside = angleAxis(2 * kPi * static_cast<float>(ray) / (kConeRays - 1), axis) * any_perpendicular(axis);
  return axis * std::cos(spread) + aside * std::sin(spread);
}

// Casts rays from `start`, a point of the patch's surface whose normal is the patch's.
void probe(Patch& patch, Vec3 start, const PiecedSurface& surface, const SurfaceQuery& query, float spacing) {
  const auto cast = [&](Vec3 direction) { return query.cast({start, direction}, kRayStart * spacing); };
  const auto escapes = [&](Vec3 axis) {
    int open = 0;
    for (int ray = 0; ray < kConeRays; ++ray) open += cast(cone_ray(axis, kSkySpread, ray)) ? 0 : 1;
    return open;
  };
  const int before = escapes(patch.normal);
  const int behind = escapes(-patch.normal);
  if (behind > before) patch.normal = -patch.normal;
  patch.hidden = before + behind == 0;
  const auto meets_a_piece = [&](Vec3 direction) {
    const std::optional<SurfaceHit> hit = cast(direction);
    return hit && hit->distance < kFacingReach * spacing &&
           surface.piece_of[surface.mesh.triangles[hit->point.triangle][0]] != patch.piece;
  };
  const bool is_sheet = std::min(before, behind) > 0;
  patch.covers_a_piece = !patch.hidden && meets_a_piece(-patch.normal);
  patch.faces_a_piece = meets_a_piece(patch.normal) || (is_sheet && patch.covers_a_piece);
  if (is_sheet) return;
  std::array<float, kConeRays> depths{};
  for (int ray = 0; ray < kConeRays; ++ray) {
    const std::optional<SurfaceHit> hit = cast(cone_ray(-patch.normal, kProbeSpread, ray));
    depths[ray] = hit ? hit->distance : 0;
  }
  std::ranges::sort(depths);
  patch.thickness = depths[kConeRays / 2];
}

// Sums each patch's area and middle. Gives, for each, the middle of its largest triangle, to cast rays from.
std::vector<Vec3> gather(const PiecedSurface& fine, std::span<const int> patch_of, std::vector<Patch>& patches) {
  const std::vector<Vec3>& positions = fine.mesh.positions;
  std::vector<Vec3> starts(patches.size());
  std::vector<Vec3> sums(patches.size(), Vec3(0));
  std::vector<float> largest(patches.size(), -1);
  for (const Triangle& triangle : fine.mesh.triangles) {
    const Vec3 normal = area_normal(positions, triangle);
    const float area = length(normal);
    for (const int vertex : triangle) {
      const int p = patch_of[vertex];
      if (largest[p] < 0) patches[p].position = positions[vertex];
      patches[p].area += area / 3;
      patches[p].piece = fine.piece_of[vertex];
      sums[p] += (positions[vertex] - patches[p].position) * (area / 3);
      if (area <= largest[p]) continue;
      largest[p] = area;
      patches[p].normal = unit_or(normal, kY);
      starts[p] = (positions[triangle[0]] + positions[triangle[1]] + positions[triangle[2]]) / 3.F;
    }
  }
  for (int p = 0; p < count(patches); ++p) patches[p].position += sums[p] / std::max(patches[p].area, 1e-30F);
  return starts;
}

}  // namespace

PatchGraph make_patches(const PiecedSurface& surface, const SurfaceQuery& query, int patches, Vec3 up) {
  PatchGraph graph;
  for (const SurfacePiece& piece : surface.pieces) graph.area += piece.area;
  graph.spacing = std::max(std::sqrt(graph.area / static_cast<float>(patches)),
                           kFinestSpacing * bounds_of(surface.mesh.positions).diagonal());
  const PiecedSurface fine = subdivided(surface, kLongestEdge * graph.spacing);
  const Adjacency neighbours(count(fine.mesh.positions), fine.mesh.triangles);
  graph.patch_of = clustered(fine.mesh.positions, neighbours, kPatchRadius * graph.spacing);
  graph.patches.resize(label_count(graph.patch_of));
  const std::vector<Vec3> starts = gather(fine, graph.patch_of, graph.patches);
  parallel_each(count(starts), 256, [&](int p) { probe(graph.patches[p], starts[p], surface, query, graph.spacing); });
  for (int v = 0; v < neighbours.size(); ++v) {
    for (const int next : neighbours.of(v)) {
      if (graph.patch_of[v] < graph.patch_of[next]) graph.links.push_back({graph.patch_of[v], graph.patch_of[next]});
    }
  }
  std::ranges::sort(graph.links);
  graph.links.erase(std::ranges::unique(graph.links).begin(), graph.links.end());
  cut_fused_contacts(graph, up);
  if (count(surface.pieces) > 1) join_pieces(surface, query, fine.mesh.positions, up, graph);
  graph.patch_of.resize(surface.mesh.positions.size());
  for (const int p : graph.patch_of) ++graph.patches[p].vertices;
  return graph;
}

}  // namespace pinion
