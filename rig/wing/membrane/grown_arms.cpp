#include "rig/wing/membrane/grown_arms.h"

#include "core/animation/path.h"
#include "core/mesh/surface_query.h"
#include "rig/common/anatomy/templates.h"
#include "rig/framework/document/paint.h"
#include "rig/framework/scene/rest_shape.h"
#include "rig/wing/wing_anatomy.h"

namespace pinion::kept {
namespace {

// A grown wing's length: the greater of these, in the spine's length and the skeleton's size.
constexpr float kWingOverSpine = 2, kWingOverSize = 0.66F;
// Its shoulder, elbow, wrist, knuckle and tip, in that length and the trunk's axes.
constexpr std::array kArmGuides{Vec3(0), Vec3(0.19F, 0.07F, -0.05F), Vec3(0.44F, 0.14F, 0.13F),
                                Vec3(0.73F, 0.15F, 0.13F), Vec3(1, 0.11F, 0.01F)};
constexpr float kShoulderOnSpine = 0.82F;
constexpr Vec3 kShoulderWay{0.55F, 1, 0};  // from the spine to the skin
// The light comes through thin skin, so the membrane is this far from the body's colour towards that of flesh.
constexpr float kFleshTint = 0.45F;
constexpr Vec3 kFleshColour{0.72F, 0.42F, 0.36F};

}  // namespace

void add_membrane_arms(const Document& document, const Scene& scene, Body& body) {
  const Part spine = body.parts.front();
  const Transform frame = trunk_frame(body);
  const Path back(spine.guides);
  const SurfaceQuery surface(rest_surface(meshes_of(document, body), scene));
  Box skeleton;
  for (const Part& part : body.parts) {
    for (const Vec3 guide : part.guides) skeleton.add(guide);
  }
  const float length = std::max(kWingOverSpine * back.length(), kWingOverSize * skeleton.diagonal());
  const Ray outward{back.at_share(kShoulderOnSpine), frame.rotation * normalize(kShoulderWay)};
  const std::optional<SurfaceHit> skin = surface.cast(outward);
  const Vec3 shoulder = outward.at(skin ? 0.95F * skin->distance : 0.05F * length);
  Part wing{"wing_L",
            PartKind::wing,
            Side::left,
            spine.id,
            std::max(count(spine.guides) - 2, 0),
            {"wing_shoulder", "wing_elbow", "wing_wrist", "wing_hand", "wing_tip"}};
  for (const Vec3 offset : kArmGuides) wing.guides.push_back(shoulder + frame.rotation * offset * length);
  body.parts.push_back(wing);
  body.parts.push_back(mirrored_part(wing, body.mirror_plane()));
}

SettingValues membrane_colours(const std::vector<MeshItem>& meshes) {
  Vec4 sum(0);
  for (const MeshItem& item : meshes) {
    const Mesh& mesh = *item.mesh;
    std::vector<MaterialPainter> painters(item.materials.begin(), item.materials.end());
    painters.emplace_back(Material());
    std::vector<Triangle> triangles;
    for (int polygon = 0; polygon < mesh.polygon_count(); ++polygon) {
      triangles.clear();
      triangulate_polygon(mesh, polygon, triangles);
      const MaterialPainter& painter = painters[std::min(mesh.slot(polygon), count(painters) - 1)];
      for (const Triangle& corners : triangles) {
        const auto& vertex = mesh.corner_vertices;
        const Vec3 normal = area_normal(mesh.positions, {vertex[corners[0]], vertex[corners[1]], vertex[corners[2]]});
        sum += Vec4(painter.colour_at(mesh, corners), 1) * length(normal);
      }
    }
  }
  if (!(sum.w > 0) || !is_finite(sum)) return {};
  const auto rounded = [](Vec3 colour) {
    const auto part = [&](int k) { return std::round(100.0 * saturate(colour[k])) / 100; };
    return Numbers{part(0), part(1), part(2)};
  };
  const Vec3 mean = Vec3(sum) / sum.w;
  return {{"wing.membrane.bone_colour", rounded(0.85F * mean)},
          {"wing.membrane.colour", rounded(mix(mean, kFleshColour, kFleshTint))}};
}

}  // namespace pinion::kept
