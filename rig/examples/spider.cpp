#include "rig/examples/spider.h"

#include "rig/common/anatomy/body.h"
#include "rig/examples/loft.h"
#include "rig/examples/new_feature.h"
#include "rig/examples/posed_template.h"
#include "rig/gait/gait_feature.h"

namespace pinion {
namespace {

constexpr float kSpiderUnit = 0.01F;
enum SpiderSlot { kCarapace, kBand, kGloss };

// The hip, two knees and the tip, in centimetres.
std::vector<Vec3> spider_leg(int row) {
  const float angle = radians(std::array{27.F, 66.F, 108.F, 150.F}[row]),
              reach = std::array{7.4F, 6.6F, 6.3F, 7.6F}[row];
  const Vec3 out(std::sin(angle), 0, std::cos(angle)), hip = Vec3(0, 1.25F, 0) + out * Vec3(0.85F, 0, 1.05F);
  return {hip, hip + out * (0.3F * reach) + kY * (0.3F * reach), hip + out * (0.69F * reach) + kY * (0.17F * reach),
          hip + out * reach - kY * hip.y};
}

// Thinner towards its end, and pinched at each joint, where a pale band runs round it.
void add_spider_limb(Mesh& mesh, const std::vector<Vec3>& joints, float thickness) {
  constexpr int kRings = 6, kAround = 8;
  std::vector<Rib> ribs;
  const int last = (count(joints) - 1) * kRings;
  for (int i = 0; i <= last; ++i) {
    const int bone = std::min(i / kRings, count(joints) - 2);
    const float along = static_cast<float>(i - bone * kRings) / kRings;
    const float radius = thickness * mix(1.F, 0.45F, square(static_cast<float>(i) / static_cast<float>(last))) *
                         (0.85F + 0.2F * std::sin(kPi * along));
    ribs.push_back({mix(joints[bone], joints[bone + 1], along), i == last ? 0.3F * radius : radius,
                    i == last ? 0.3F * radius : radius});
  }
  Mesh limb = loft(ribs, kAround, 1);
  const int first = mesh.polygon_count();
  add_piece(mesh, limb, kCarapace, true);
  for (int p = first; p < mesh.polygon_count(); ++p) {
    const int ring = (p - first) % limb.polygon_count() / kAround;
    if (ring > 1 && ring < last - 1 && (ring + 1) % kRings < 2) mesh.polygon_slots[p] = kBand;
  }
}

Mesh spider_mesh(const std::map<Id, std::vector<Vec3>>& guides) {
  Mesh mesh;
  add_piece(mesh,
            loft({{{0, 1.4F, -1.45F}, 0.25F, 0.2F},
                  {{0, 1.4F, -0.9F}, 0.95F, 0.55F},
                  {{0, 1.45F, 0}, 1.2F, 0.68F},
                  {{0, 1.55F, 0.9F}, 0.95F, 0.65F},
                  {{0, 1.5F, 1.5F}, 0.55F, 0.42F},
                  {{0, 1.45F, 1.65F}, 0.1F, 0.1F}},
                 16, 3),
            kCarapace);
  const Mesh abdomen = loft({{{0, 1.45F, -1.3F}, 0.2F, 0.2F},
                             {{0, 1.65F, -1.8F}, 0.95F, 0.85F},
                             {{0, 1.8F, -2.7F}, 1.4F, 1.2F},
                             {{0, 1.75F, -3.7F}, 1.25F, 1.1F},
                             {{0, 1.55F, -4.45F}, 0.65F, 0.6F},
                             {{0, 1.45F, -4.7F}, 0.08F, 0.08F}},
                            16, 4);
  const int first = mesh.polygon_count();
  add_piece(mesh, abdomen, kCarapace);
  for (int p = 0; p < abdomen.polygon_count(); ++p) {
    const int ring = p / 16, from_top = std::min(p % 16, 15 - p % 16);
    if (ring > 4 && ring < 17 && from_top < 3 && (ring + from_top) % 4 == 0) mesh.polygon_slots[first + p] = kBand;
  }
  for (int row = 0; row < 4; ++row) add_spider_limb(mesh, spider_leg(row), 0.33F);
  add_spider_limb(mesh, guides.at("palp_L"), 0.24F);
  add_piece(mesh,
            loft({{{0.25F, 1.45F, 1.4F}, 0.24F, 0.28F},
                  {{0.27F, 1.35F, 2}, 0.26F, 0.3F},
                  {{0.2F, 0.75F, 2.15F}, 0.04F, 0.04F}},
                 8, 3),
            kGloss, true);
  for (const Vec4 eye : {Vec4(0.16F, 2.02F, 1.25F, 0.13F), Vec4(0.42F, 1.98F, 1.1F, 0.09F)})
    add_piece(mesh, ball(Vec3(eye), eye.w), kGloss, true);
  transform_mesh(mesh, to_matrix({.scale = Vec3(kSpiderUnit)}));
  return mesh;
}

// Floor, far wall and ceiling, in tiles, so that the eye can tell that feet stay put.
MeshItem open_box() {
  constexpr float kTile = 0.05F;
  constexpr int kAcross = 7;
  std::vector<Vec2> outline;
  outline.reserve(22);
  for (int i = 0; i < 22; ++i)
    outline.push_back(Vec2(std::min(i, 7) - std::max(i - 14, 0) - 4, std::clamp(i - 7, 0, 7)) * kTile);
  Mesh mesh;
  for (int i = 0; i < count(outline); ++i) {
    for (int k = 0; k <= kAcross; ++k) {
      mesh.positions.emplace_back((static_cast<float>(k) - kAcross / 2.F) * kTile, outline[i].y, -outline[i].x);
      if (i == 0 || k == 0) continue;
      const int here = i * (kAcross + 1) + k, before = here - kAcross - 1;
      mesh.add_polygon({before - 1, before, here, here - 1});
      mesh.polygon_slots.push_back((i + k) % 2);
      mesh.corner_normals.insert(mesh.corner_normals.end(), 4, i <= 7 ? kY : i <= 14 ? kZ : -kY);
    }
  }
  return {.id = "ground",
          .name = "ground",
          .carrier = "ground_place",
          .mesh = std::move(mesh),
          .materials = {{.name = "tile", .colour = {0.62F, 0.6F, 0.55F, 1}, .two_sided = true},
                        {.name = "other_tile", .colour = {0.52F, 0.5F, 0.46F, 1}, .two_sided = true}}};
}

}  // namespace

Document make_spider() {
  std::map<Id, std::vector<Vec3>> guides{{"spine", {{0, 1.4F, -0.9F}, {0, 1.45F, 0}, {0, 1.5F, 0.9F}}},
                                         {"neck", {{0, 1.5F, 0.9F}, {0, 1.5F, 1.65F}}},
                                         {"tail", {{0, 1.45F, -1.35F}, {0, 1.8F, -2.9F}, {0, 1.5F, -4.7F}}},
                                         {"fang_L", {{0.26F, 1.42F, 1.6F}, {0.2F, 0.75F, 2.15F}}},
                                         {"palp_L", {{0.5F, 1.3F, 1.3F}, {0.8F, 2, 2.6F}, {0.8F, 0.7F, 3.8F}}}};
  for (int row = 0; row < 4; ++row) guides[fmt::format("leg_{}_L", row + 1)] = spider_leg(row);
  const MeshItem skin{.id = "spider",
                      .name = "spider",
                      .mesh = spider_mesh(guides),
                      .materials = {{.name = "carapace", .colour = {0.045F, 0.03F, 0.025F, 1}, .roughness = 0.6F},
                                    {.name = "band", .colour = {0.75F, 0.24F, 0.05F, 1}},
                                    {.name = "gloss", .colour = {0.01F, 0.01F, 0.01F, 1}, .roughness = 0.15F}}};
  for (auto& [part, places] : guides) {
    for (Vec3& place : places) place *= kSpiderUnit;
  }
  return posed_template("spider", {skin}, guides);
}

Document make_walking_spider() {
  Document document = make_spider();
  document.setup.nodes.edit().push_back({"ground_place", "ground"});
  document.setup.meshes.push_back(open_box());
  auto& walk = add_new<Walking>(document, "gait", "walk of spider", {}, "body");
  walk.route = {{{-0.05F, 0, 0.1F}, kY},
                {{0, 0, 0}, kY, 0.5F},
                {{0, 0.17F, -0.15F}, kZ},
                {{0, 0.35F, 0}, -kY},
                {{0.05F, 0.35F, 0.1F}, -kY}};
  walk.terrain = {"ground"};
  return document;
}

}  // namespace pinion
