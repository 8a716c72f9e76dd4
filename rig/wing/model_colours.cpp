#include "rig/wing/model_colours.h"

#include "rig/framework/document/paint.h"

namespace pinion {
namespace {

const char* region_of(const WingAnatomy& anatomy, const WingAnatomy::SkinVertex& flesh, Vec3 normal) {
  if (flesh.tail) return normal.y > 0 && flesh.position.z < anatomy.tail.root.translation.z ? "tail" : nullptr;
  if (flesh.wing_weight < 1) return nullptr;
  const WingAnatomy::Wing& wing = anatomy.wings[flesh.wing];
  const Vec3 place = wing.sided(flesh.position);
  if (distance(place, wing.arm.joints[0]) > 0.85F * wing.length) return "tip";
  if (dot(wing.sided(normal), wing.arm.normal) < 0) return "under";
  return distance(place, wing.arm.place(wing.arm.along_nearest(place))) < 0.1F * wing.length ? "covert" : "flight";
}

}  // namespace

SettingValues model_colours(const WingAnatomy& anatomy, const std::vector<MeshItem>& meshes) {
  std::map<std::string, Vec4> sums;
  for (int first = 0; const MeshItem& item : meshes) {
    const Mesh& mesh = *item.mesh;
    std::vector<MaterialPainter> painters(item.materials.begin(), item.materials.end());
    painters.emplace_back(Material());
    std::vector<Triangle> triangles;
    for (int polygon = 0; polygon < mesh.polygon_count() && anatomy.wings[0].length > 0; ++polygon) {
      triangles.clear();
      triangulate_polygon(mesh, polygon, triangles);
      for (const Triangle& corners : triangles) {
        const auto flesh = [&](int k) -> const WingAnatomy::SkinVertex& {
          return anatomy.flesh[first + mesh.corner_vertices[corners[k]]];
        };
        const Vec3 normal = cross(flesh(1).position - flesh(0).position, flesh(2).position - flesh(0).position);
        const char* region = region_of(anatomy, flesh(0), normal);
        if (region == nullptr) continue;
        sums.try_emplace(region, 0).first->second +=
            Vec4(painters[std::min(mesh.slot(polygon), count(painters) - 1)].colour_at(mesh, corners), 1) *
            length(normal);
      }
    }
    first += count(mesh.positions);
  }
  SettingValues values;
  if (sums.empty()) return values;
  for (const char* region : {"flight", "tip", "covert", "under", "tail"}) {
    const Vec4 sum = sums.contains(region) ? sums.at(region) : sums.begin()->second;
    const auto part = [&](int k) { return std::round(100.0 * saturate(sum[k] / sum.w)) / 100; };
    if (sum.w > 0 && is_finite(sum)) values[std::string("wing.colour.") + region] = Numbers{part(0), part(1), part(2)};
  }
  return values;
}

}  // namespace pinion
