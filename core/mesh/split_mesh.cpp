#include "core/mesh/split_mesh.h"

#include <numeric>

namespace pinion {
namespace {

template <class Value>
std::vector<Value> gathered(const std::vector<Value>& per_corner, const std::vector<int>& corners) {
  std::vector<Value> values;
  if (per_corner.empty()) return values;
  values.reserve(corners.size());
  for (const int corner : corners) values.push_back(per_corner[std::max(corner, 0)]);
  return values;
}

bool same_attributes(const Mesh& mesh, int a, int b) {
  const auto same = [&](const auto& values) { return values.empty() || values[a] == values[b]; };
  return same(mesh.corner_normals) && same(mesh.corner_uvs) && same(mesh.corner_second_uvs) &&
         same(mesh.corner_colours) &&
         std::ranges::all_of(mesh.corner_arrays, [&](const auto& entry) { return same(entry.second); });
}

void add_triangles(const Mesh& mesh, SplitMesh& split) {
  std::vector<int> polygons(mesh.polygon_count());
  std::iota(polygons.begin(), polygons.end(), 0);
  if (!std::ranges::is_sorted(mesh.polygon_slots)) {
    std::ranges::stable_sort(polygons, {}, [&](int polygon) { return mesh.slot(polygon); });
  }
  split.triangles.reserve(std::max(count(mesh.corner_vertices) - 2 * mesh.polygon_count(), 0));
  for (const int polygon : polygons) {
    split.slot_starts.resize(mesh.slot(polygon) + 1, count(split.triangles));
    triangulate_polygon(mesh, polygon, split.triangles);
  }
  split.slot_starts.push_back(count(split.triangles));
}

}  // namespace

SplitMesh split_at_seams(const Mesh& mesh) {
  SplitMesh split;
  split.source_vertices.resize(mesh.positions.size());
  std::iota(split.source_vertices.begin(), split.source_vertices.end(), 0);
  std::vector<int> corner_of(mesh.positions.size(), -1), next_copy(mesh.positions.size(), -1);
  split.corner_vertices.reserve(mesh.corner_vertices.size());
  for (int corner = 0; corner < count(mesh.corner_vertices); ++corner) {
    int vertex = mesh.corner_vertices[corner];
    if (corner_of[vertex] < 0) corner_of[vertex] = corner;
    while (!same_attributes(mesh, corner_of[vertex], corner) && corner_of[vertex] != corner) {
      if (next_copy[vertex] < 0) {
        next_copy[vertex] = count(corner_of);
        corner_of.push_back(corner);
        next_copy.push_back(-1);
        split.source_vertices.push_back(mesh.corner_vertices[corner]);
      }
      vertex = next_copy[vertex];
    }
    split.corner_vertices.push_back(vertex);
  }

  add_triangles(mesh, split);
  split.positions = gathered(mesh.positions, split.source_vertices);
  split.normals = mesh.corner_normals.empty()
                      ? gathered(smooth_normals(mesh.positions, vertex_triangles(mesh)), split.source_vertices)
                      : gathered(mesh.corner_normals, corner_of);
  split.uvs = gathered(mesh.corner_uvs, corner_of);
  split.second_uvs = gathered(mesh.corner_second_uvs, corner_of);
  split.colours = gathered(mesh.corner_colours, corner_of);
  for (const auto& [name, values] : mesh.corner_arrays) split.arrays[name] = gathered(values, corner_of);
  for (Triangle& triangle : split.triangles) {
    for (int& corner : triangle) corner = split.corner_vertices[corner];
  }
  return split;
}

}  // namespace pinion
