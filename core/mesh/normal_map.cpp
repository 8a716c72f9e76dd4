#include "core/mesh/simplify.h"
#include "core/mesh/surface_query.h"
#include "core/parallel.h"

namespace pinion {
namespace {

float signed_area(Vec2 a, Vec2 b, Vec2 c) { return ((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)) / 2; }

// For each vertex, the way that U grows and the way that V shrinks, which is up in a glTF normal map.
std::array<std::vector<Vec3>, 2> tangents_of(const SplitMesh& mesh, int slot) {
  std::array sums{std::vector(mesh.positions.size(), Vec3(0)), std::vector(mesh.positions.size(), Vec3(0))};
  for (const auto& [a, b, c] : mesh.slot_triangles(slot)) {
    const Vec2 first = mesh.uvs[b] - mesh.uvs[a], second = mesh.uvs[c] - mesh.uvs[a];
    const Vec3 along = mesh.positions[b] - mesh.positions[a], across = mesh.positions[c] - mesh.positions[a];
    const float sign = glm::sign(signed_area(mesh.uvs[a], mesh.uvs[b], mesh.uvs[c]));
    for (const int vertex : {a, b, c}) {
      sums[0][vertex] += unit_or(along * second.y - across * first.y, Vec3(0)) * sign;
      sums[1][vertex] -= unit_or(across * first.x - along * second.x, Vec3(0)) * sign;
    }
  }
  return sums;
}

// For each texel, its triangle and its place in it. Texels just outside take the nearest, so that filtering finds no
// gap.
std::vector<SurfacePoint> texel_owners(const SplitMesh& mesh, int slot, int size) {
  constexpr float kMargin = 2;
  std::vector<SurfacePoint> owners(size * size);
  std::vector<float> gaps(owners.size(), kMargin);
  const std::span<const Triangle> triangles = mesh.slot_triangles(slot);
  for (int t = 0; t < count(triangles); ++t) {
    std::array<Vec3, 3> corners{};
    for (int k = 0; k < 3; ++k) corners[k] = Vec3(mesh.uvs[triangles[t][k]] * static_cast<float>(size), 0);
    const Box box = bounds_of(corners);
    const glm::ivec3 low(floor(box.low - kMargin)), high = min(glm::ivec3(ceil(box.high + kMargin)), low + size);
    for (int y = low.y; y < high.y; ++y) {
      for (int x = low.x; x < high.x; ++x) {
        SurfaceHit hit;
        try_nearer(Vec3(x, y, 0) + Vec3(0.5F, 0.5F, 0), corners, std::array<Triangle, 1>{{{0, 1, 2}}}, 0, hit);
        const int texel = (y % size + size) % size * size + (x % size + size) % size;
        if (hit.distance < gaps[texel]) {
          gaps[texel] = hit.distance;
          owners[texel] = {t, hit.point.barycentric};
        }
      }
    }
  }
  return owners;
}

}  // namespace

bool has_usable_uvs(const SplitMesh& mesh, int slot) {
  if (mesh.uvs.empty()) return false;
  float area = 0;
  for (const auto& [a, b, c] : mesh.slot_triangles(slot))
    area += std::abs(signed_area(mesh.uvs[a], mesh.uvs[b], mesh.uvs[c]));
  // A palette's islands are points, or lie in a heap.
  constexpr int kCells = 128;
  const auto covered = std::ranges::count_if(texel_owners(mesh, slot, kCells),
                                             [](const SurfacePoint& owner) { return owner.triangle >= 0; });
  return area > 1e-5F * static_cast<float>(mesh.slot_triangles(slot).size()) &&
         area < 2.1F * static_cast<float>(covered) / (kCells * kCells);
}

void lay_out_triangles(Mesh& mesh) {
  const int columns = static_cast<int>(std::ceil(std::sqrt(mesh.polygon_count())));
  mesh.corner_uvs.clear();
  for (int t = 0; t < mesh.polygon_count(); ++t) {
    for (const Vec2 corner : {Vec2(0.15F, 0.85F), Vec2(0.85F, 0.85F), Vec2(0.15F, 0.15F)})
      mesh.corner_uvs.push_back((Vec2(glm::ivec2(t % columns, t / columns)) + corner) / static_cast<float>(columns));
  }
}

Pixels bake_normal_map(const SplitMesh& fine, const SplitMesh& coarse, int slot, int size, const Pixels& earlier) {
  const std::span<const Triangle> fine_triangles = fine.slot_triangles(slot), triangles = coarse.slot_triangles(slot);
  const SurfaceQuery surface({fine.positions, {fine_triangles.begin(), fine_triangles.end()}});
  const std::array<std::vector<Vec3>, 2> tangents = tangents_of(coarse, slot);
  const std::vector<SurfacePoint> owners = texel_owners(coarse, slot, size);
  Pixels map{size, size, std::vector<std::uint8_t>(4 * owners.size(), 255)};
  parallel_each(count(owners), 1024, [&](int texel) {
    Vec3 bent = kZ;
    if (const SurfacePoint& owner = owners[texel]; owner.triangle >= 0) {
      const Vec3 normal = unit_or(owner.interpolate(coarse.normals, triangles), kY);
      const Vec3 right =
          unit_or(flattened(owner.interpolate(tangents[0], triangles), normal), any_perpendicular(normal));
      const Vec3 up = cross(normal, right) *
                      (dot(cross(normal, right), owner.interpolate(tangents[1], triangles)) < 0 ? -1.F : 1.F);
      const std::optional<SurfaceHit> near = surface.nearest(owner.interpolate(coarse.positions, triangles));
      const Vec3 detail = near ? unit_or(near->point.interpolate(fine.normals, fine_triangles), normal) : normal;
      // The far side of a thin part is no detail of this one.
      if (dot(detail, normal) > 0) bent = {dot(detail, right), dot(detail, up), dot(detail, normal)};
    }
    if (!earlier.rgba.empty()) {
      const std::uint8_t* old =
          &earlier
               .rgba[4 * (texel / size * earlier.height / size * earlier.width + texel % size * earlier.width / size)];
      const Vec3 own = Vec3(old[0], old[1], old[2]) / 127.5F - 1.F;
      bent = unit_or({bent.x + own.x, bent.y + own.y, bent.z * own.z}, kZ);
    }
    for (int k = 0; k < 3; ++k)
      map.rgba[4 * texel + k] = static_cast<std::uint8_t>(std::lround(127.5F * (bent[k] + 1)));
  });
  return map;
}

}  // namespace pinion
