#include "core/binding/transfer.h"

#include "core/binding/surface_graph.h"
#include "core/mesh/surface_query.h"
#include "core/parallel.h"

namespace pinion {
namespace {

// Shares of the source's size.
constexpr float kFarthestMatch = 0.03F;
constexpr float kSameSurface = 0.002F;  // nearer than this, a point matches whichever way it faces
constexpr float kMatchCosine = 0.82F;   // normals within 35 degrees
constexpr float kPinned = 1e5F;         // a hold, against links of about 1

// Across seams too.
std::vector<Vec3> welded_normals(const TriangleMesh& mesh) {
  const Welded welded = weld(mesh.positions, mesh.triangles);
  const std::vector<Vec3> smooth = smooth_normals(welded.mesh.positions, welded.mesh.triangles);
  std::vector<Vec3> normals(mesh.positions.size());
  for (int v = 0; v < count(normals); ++v) normals[v] = smooth[welded.vertex[v]];
  return normals;
}

struct NearestMatch {
  float gap;
  float cosine;  // between the normals
};

// A piece that is wound the other way, or is the only layer of a garment, faces against the source all over.
std::vector<bool> good_matches(const TriangleMesh& target, std::span<const NearestMatch> matches, float size) {
  const std::vector<int> pieces = Adjacency(count(matches), target.triangles).component_labels();
  std::vector<float> senses(label_count(pieces), 0);
  for (int v = 0; v < count(matches); ++v) senses[pieces[v]] += matches[v].cosine;
  std::vector<bool> good(matches.size());
  std::vector<bool> has_match(senses.size());
  for (int v = 0; v < count(matches); ++v) {
    const auto [gap, cosine] = matches[v];
    const bool faces_alike = (senses[pieces[v]] < 0 ? -cosine : cosine) > kMatchCosine;
    good[v] = gap < kSameSurface * size || (gap < kFarthestMatch * size && faces_alike);
    if (good[v]) has_match[pieces[v]] = true;
  }
  // With nothing to fill in from, the nearest points are all there is.
  for (int v = 0; v < count(matches); ++v) good[v] = good[v] || !has_match[pieces[v]];
  return good;
}

// Solves only on the poor matches and their border.
void fill_in(const TriangleMesh& target, const std::vector<bool>& good, Weights& weights) {
  TriangleMesh open;
  std::vector<int> numbers(good.size(), -1);
  std::vector<int> vertices;
  for (Triangle triangle : target.triangles) {
    if (std::ranges::all_of(triangle, [&](int v) { return good[v]; })) continue;
    for (int& v : triangle) {
      if (numbers[v] < 0) {
        numbers[v] = count(vertices);
        vertices.push_back(v);
        open.positions.push_back(target.positions[v]);
      }
      v = numbers[v];
    }
    open.triangles.push_back(triangle);
  }
  if (vertices.empty()) return;
  SurfaceGraph graph = graph_of(open);
  std::ranges::fill(graph.areas, 1.F);
  std::vector<Claim> claims;
  int joint_count = 0;
  for (const int v : vertices) {
    claims.push_back({weights[v], good[v] ? kPinned : 0});
    for (const Influence& each : used(weights[v])) joint_count = std::max(joint_count, each.joint + 1);
  }
  const Weights filled = diffuse(graph, claims, joint_count);
  for (int i = 0; i < count(vertices); ++i) {
    if (!good[vertices[i]]) weights[vertices[i]] = filled[i];
  }
}

}  // namespace

Weights transferred_weights(const TriangleMesh& source, const Weights& weights, const TriangleMesh& target) {
  const SurfaceQuery query(source);
  const std::vector<Vec3> source_normals = welded_normals(source);
  const Welded welded = weld(target.positions, target.triangles);
  const std::vector<Vec3> normals = smooth_normals(welded.mesh.positions, welded.mesh.triangles);
  Weights copied(normals.size());
  std::vector<NearestMatch> matches(normals.size());
  parallel_ranges(count(copied), 1024, [&](int begin, int end) {
    WeightSum sum;
    for (int v = begin; v < end; ++v) {
      const SurfaceHit hit = *query.nearest(welded.mesh.positions[v]);
      for (int k = 0; k < 3; ++k) {
        const float share = hit.point.barycentric[k];
        if (share > 1e-3F) sum.add(weights[source.triangles[hit.point.triangle][k]], share);
      }
      copied[v] = sum.take();
      const Vec3 normal = unit_or(hit.point.interpolate(source_normals, source.triangles), Vec3(0));
      matches[v] = {hit.distance, dot(normal, normals[v])};
    }
  });
  fill_in(welded.mesh, good_matches(welded.mesh, matches, bounds_of(source.positions).diagonal()), copied);
  Weights result(target.positions.size());
  for (int v = 0; v < count(result); ++v) result[v] = copied[welded.vertex[v]];
  return result;
}

}  // namespace pinion
