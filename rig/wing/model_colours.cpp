#include "rig/wing/model_colours.h"

#include "core/image.h"

namespace pinion {
namespace {

class Painter {
 public:
  explicit Painter(const Material& material) : tint_(material.colour) {
    try {
      if (const Image& map = material.maps[Material::colour_map]; !map.empty())
        pixels_ = decode_image(*map.bytes, map.name);
    } catch (const Error&) {
      pixels_ = {};  // the viewport shows such a texture as white too
    }
  }

  // In sRGB.
  Vec3 colour_at(const Mesh& mesh, const Triangle& corners) const {
    Vec3 colour =
        pow(tint_ * (mesh.corner_colours.empty() ? Vec3(1) : Vec3(mesh.corner_colours[corners[0]])), Vec3(1 / 2.2F));
    if (pixels_.rgba.empty() || mesh.corner_uvs.empty()) return colour;
    const Vec2 uv =
        fract((mesh.corner_uvs[corners[0]] + mesh.corner_uvs[corners[1]] + mesh.corner_uvs[corners[2]]) / 3.F);
    const glm::ivec2 size(pixels_.width, pixels_.height),
        pixel = clamp(glm::ivec2(uv * Vec2(size)), glm::ivec2(0), size - 1);
    for (int k = 0; k < 3; ++k)
      colour[k] *= static_cast<float>(pixels_.rgba[4 * (pixel.y * size.x + pixel.x) + k]) / 255;
    return colour;
  }

 private:
  Vec3 tint_;
  Pixels pixels_;
};

const char* region_of(const Anatomy& anatomy, const Anatomy::Flesh& flesh, Vec3 normal) {
  if (flesh.tail) return normal.y > 0 && flesh.position.z < anatomy.tail.root.translation.z ? "tail" : nullptr;
  if (flesh.wing_share < 1) return nullptr;
  const Anatomy::Wing& wing = anatomy.wings[flesh.wing];
  const Vec3 place = wing.sided(flesh.position);
  if (distance(place, wing.arm.joints[0]) > 0.85F * wing.length) return "tip";
  if (dot(wing.sided(normal), wing.arm.normal) < 0) return "under";
  return distance(place, wing.arm.place(wing.arm.along_nearest(place))) < 0.1F * wing.length ? "covert" : "flight";
}

}  // namespace

SettingValues model_colours(const Anatomy& anatomy, const std::vector<MeshItem>& meshes) {
  std::map<std::string, Vec4> sums;
  for (int first = 0; const MeshItem& item : meshes) {
    const Mesh& mesh = *item.mesh;
    std::vector<Painter> painters(item.materials.begin(), item.materials.end());
    painters.emplace_back(Material());
    std::vector<Triangle> triangles;
    for (int polygon = 0; polygon < mesh.polygon_count() && anatomy.wings[0].length > 0; ++polygon) {
      triangles.clear();
      triangulate_polygon(mesh, polygon, triangles);
      for (const Triangle& corners : triangles) {
        const auto flesh = [&](int k) -> const Anatomy::Flesh& {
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
