#include "core/binding/skin_volume.h"

namespace pinion {

constexpr int kVolumeVoxels = 1'000'000;

SkinVolume::SkinVolume(const TriangleMesh& mesh)
    : surface(mesh),
      solid(mesh, kVolumeVoxels),
      size(bounds_of(mesh.positions).diagonal()),
      neighbours(count(mesh.positions), mesh.triangles),
      pieces(neighbours.component_labels()),
      piece_count(label_count(pieces)) {}

// Voxels cannot see a narrow gap, so beside the surface rays decide.
bool SkinVolume::in_air(Vec3 place) const {
  if (solid.fill_at(place) != Solid::Fill::surface) return solid.fill_at(place) == Solid::Fill::outside;
  int escapes = 0;
  for (const glm::ivec3 direction : neighbour_directions()) {
    const int axes = std::abs(direction.x) + std::abs(direction.y) + std::abs(direction.z);
    if (axes != 2 && !surface.cast({place, normalize(Vec3(direction))}) && ++escapes == 3) return true;
  }
  return false;
}

float SkinVolume::air_between(Vec3 start, Vec3 goal) const {
  constexpr int kMostCrossings = 12;
  const float total = distance(start, goal);
  const float nudge = 1e-4F * size;
  const Ray ray{start, unit_or(goal - start, kY)};
  float air = 0;
  float from = 0;
  for (int crossing = 0; crossing < kMostCrossings && from + nudge < total; ++crossing) {
    const std::optional<SurfaceHit> hit = surface.cast(ray, from + nudge, total);
    const float to = hit ? hit->distance : total;
    if (in_air(ray.at((from + to) / 2))) air += to - from;
    from = to;
  }
  return air;
}

}  // namespace pinion
