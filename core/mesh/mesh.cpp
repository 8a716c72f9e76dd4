#include "core/mesh/mesh.h"

#include <numeric>

namespace pinion {
namespace {

template <class Visit>
void each_corner_array(Mesh& mesh, Visit visit) {
  visit(mesh.corner_vertices);
  visit(mesh.corner_normals);
  visit(mesh.corner_uvs);
  visit(mesh.corner_second_uvs);
  visit(mesh.corner_colours);
  for (auto& [name, values] : mesh.corner_arrays) visit(values);
}

}  // namespace

void triangulate_polygon(const Mesh& mesh, int polygon, std::vector<Triangle>& corner_triangles) {
  const int first = mesh.polygon_starts[polygon], size = mesh.polygon_starts[polygon + 1] - first;
  const auto at = [&](int corner) { return mesh.positions[mesh.corner_vertices[corner]]; };
  if (size == 3) corner_triangles.push_back({first, first + 1, first + 2});
  if (size <= 3) return;

  Vec3 normal(0);
  for (int i = 1; i + 1 < size; ++i) normal += cross(at(first + i) - at(first), at(first + i + 1) - at(first));
  const auto turn = [&](int a, int b, int c) { return dot(cross(at(b) - at(a), at(c) - at(a)), normal); };

  thread_local std::vector<int> ring;
  ring.resize(size);
  std::iota(ring.begin(), ring.end(), first);
  int tip = 1, failures = 0;
  while (count(ring) > 3) {
    const int n = count(ring), a = ring[(tip + n - 1) % n], b = ring[tip], c = ring[(tip + 1) % n];
    const bool is_ear = turn(a, b, c) > 0 && std::ranges::none_of(ring, [&](int other) {
                          if (at(other) == at(a) || at(other) == at(b) || at(other) == at(c)) return false;
                          return turn(a, b, other) >= 0 && turn(b, c, other) >= 0 && turn(c, a, other) >= 0;
                        });
    if (is_ear || failures >= n) {  // a self-crossing polygon has no ear
      corner_triangles.push_back({a, b, c});
      ring.erase(ring.begin() + tip);
      failures = 0;
    } else {
      ++tip;
      ++failures;
    }
    tip %= count(ring);
  }
  corner_triangles.push_back({ring[0], ring[1], ring[2]});
}

std::vector<Triangle> vertex_triangles(const Mesh& mesh) {
  std::vector<Triangle> triangles;
  triangles.reserve(std::max(count(mesh.corner_vertices) - 2 * mesh.polygon_count(), 0));
  for (int polygon = 0; polygon < mesh.polygon_count(); ++polygon) triangulate_polygon(mesh, polygon, triangles);
  for (Triangle& triangle : triangles) {
    for (int& corner : triangle) corner = mesh.corner_vertices[corner];
  }
  return triangles;
}

[[gnu::flatten]] std::vector<Vec3> smooth_normals(std::span<const Vec3> positions,
                                                  std::span<const Triangle> triangles) {
  std::vector<Vec3> normals(positions.size(), Vec3(0));
  for (const Triangle& triangle : triangles) {
    const Vec3 normal = area_normal(positions, triangle);
    for (const int vertex : triangle) normals[vertex] += normal;
  }
  for (Vec3& normal : normals) normal = unit_or(normal, kY);
  return normals;
}

void transform_mesh(Mesh& mesh, const Mat4& matrix) {
  for (Vec3& position : mesh.positions) position = transform_point(matrix, position);
  const Mat3 for_normals = transpose(Mat3(inverse_affine(matrix)));
  for (Vec3& normal : mesh.corner_normals) normal = unit_or(for_normals * normal, kY);
  const bool mirrors = determinant(Mat3(matrix)) < 0;
  if (const auto tangents = mesh.corner_arrays.find(kTangents); tangents != mesh.corner_arrays.end()) {
    for (Vec4& tangent : tangents->second)
      tangent = {unit_or(transform_vector(matrix, tangent), kX), mirrors ? -tangent.w : tangent.w};
  }
  if (!mirrors) return;
  each_corner_array(mesh, [&](auto& corners) {
    for (int p = 0; p < mesh.polygon_count() && !corners.empty(); ++p) {
      std::reverse(corners.begin() + mesh.polygon_starts[p] + 1, corners.begin() + mesh.polygon_starts[p + 1]);
    }
  });
}

void append_mesh(Mesh& mesh, const Mesh& more) {
  const int first_vertex = count(mesh.positions), first_corner = count(mesh.corner_vertices);
  for (int p = 1; p <= more.polygon_count(); ++p) mesh.polygon_starts.push_back(first_corner + more.polygon_starts[p]);
  for (const int vertex : more.corner_vertices) mesh.corner_vertices.push_back(first_vertex + vertex);
  append(mesh.positions, more.positions);
  append(mesh.corner_normals, more.corner_normals);
  append(mesh.corner_uvs, more.corner_uvs);
  append(mesh.corner_second_uvs, more.corner_second_uvs);
  append(mesh.corner_colours, more.corner_colours);
  append(mesh.polygon_slots, more.polygon_slots);
  std::erase_if(mesh.corner_arrays, [&](const auto& entry) { return !more.corner_arrays.contains(entry.first); });
  for (auto& [name, values] : mesh.corner_arrays) append(values, more.corner_arrays.at(name));
}

void validate(const Mesh& mesh, const std::string& name) {
  if (!std::ranges::all_of(mesh.positions, is_finite)) {
    throw Error("mesh '{}' has coordinates that are not finite numbers; delete those vertices and save it again", name);
  }
  constexpr int kMostSlots = 1 << 16;  // each takes memory, used or not
  const int corners = count(mesh.corner_vertices);
  const auto fits = [](const auto& values, int size) { return values.empty() || count(values) == size; };
  const bool sound =
      !mesh.polygon_starts.empty() && mesh.polygon_starts.front() == 0 && mesh.polygon_starts.back() == corners &&
      std::ranges::adjacent_find(mesh.polygon_starts, [](int a, int b) { return b < a || b - a < 3; }) ==
          mesh.polygon_starts.end() &&
      std::ranges::all_of(mesh.corner_vertices, [&](int v) { return v >= 0 && v < count(mesh.positions); }) &&
      std::ranges::all_of(mesh.polygon_slots, [](int slot) { return slot >= 0 && slot < kMostSlots; }) &&
      fits(mesh.corner_normals, corners) && fits(mesh.corner_uvs, corners) && fits(mesh.corner_second_uvs, corners) &&
      fits(mesh.corner_colours, corners) && fits(mesh.polygon_slots, mesh.polygon_count()) &&
      std::ranges::all_of(mesh.corner_arrays, [&](const auto& entry) { return count(entry.second) == corners; });
  if (!sound) throw Error("mesh '{}' is damaged: its polygons do not match its vertices", name);
}

}  // namespace pinion
