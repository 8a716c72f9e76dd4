#include "rig/coat/coat_anatomy.h"

#include "core/animation/path.h"
#include "core/mesh/surface_query.h"
#include "rig/common/anatomy/body.h"
#include "rig/common/anatomy/membranes.h"
#include "rig/common/anatomy/skeleton/gather.h"
#include "rig/common/anatomy/skeleton/read_skeleton.h"
#include "rig/framework/document/creatures.h"
#include "rig/framework/document/paint.h"
#include "rig/framework/scene/build.h"
#include "rig/framework/scene/rest_shape.h"

namespace pinion {
namespace {

// A reptile's tail goes on from its trunk: it has at least these shares of the trunk's length and width, and by its
// middle has tapered to the third. A beast's is short, starts thin, or is a brush.
constexpr float kHeavyTailLength = 0.8F, kHeavyTailGirth = 0.4F, kHeavyTailTaper = 0.8F;

std::vector<MeshItem> creature_meshes(const Document& document, const Groom& groom) {
  const Id creature = Ownership(document.setup).creature_of(groom.meshes.front());
  const std::vector<Id> ids = creature.empty() ? groom.meshes : subject_meshes(document, creature);
  std::vector<MeshItem> meshes = document.setup.meshes;
  std::erase_if(meshes, [&](const MeshItem& mesh) { return !contains(ids, mesh.id); });
  return meshes;
}

std::optional<BodyFit> fit_of_shape(const TriangleMesh& surface) {
  try {
    return fit_body(surface);
  } catch (const Error&) {
    return std::nullopt;  // it is flat, or has no body plan
  }
}

std::optional<BodyFit> fit_of_skeleton(Document document, const Groom& groom) {
  document.setup.features.remove_if([](const Feature& feature) { return static_cast<bool>(feature.kind().simulate); });
  const auto scene = build(document);
  for (const ImportedSkeleton& skeleton : find_skeletons(document, *scene)) {
    if (std::ranges::find_first_of(skeleton.meshes, groom.meshes) == skeleton.meshes.end()) continue;
    BodyFit fit = read_skeleton(gather_evidence(document, *scene, skeleton));
    if (!fit.parts.empty()) return fit;
  }
  return std::nullopt;
}

bool has_heavy_tail(const Body& body, const TriangleMesh& surface) {
  const auto tail = std::ranges::find(body.parts, PartKind::tail, &Part::kind);
  if (tail == body.parts.end()) return false;
  const SurfaceQuery query(surface);
  // Across the body, since a bone may lie just under the back.
  const auto width_at = [&](const Path& way, float share) {
    float width = 0;
    for (const float side : {-1.F, 1.F}) {
      if (const auto hit = query.cast({way.at(share * way.length()), body.frame.rotation * kX * side}))
        width += hit->distance;
    }
    return width;
  };
  const Path trunk(body.parts.front().guides);
  const Path way(tail->guides);
  const float trunk_width = std::max({width_at(trunk, 0.25F), width_at(trunk, 0.5F), width_at(trunk, 0.75F)});
  const float base = width_at(way, 0.2F);
  return way.length() > kHeavyTailLength * trunk.length() && base > kHeavyTailGirth * trunk_width &&
         width_at(way, 0.55F) < kHeavyTailTaper * base;
}

// No fur is green.
bool is_mostly_green(const std::vector<MeshItem>& meshes) {
  // In sRGB: olive is only this much greener than it is red, and teal may be this much bluer than it is green.
  constexpr float kGreener = 1.05F, kBluer = 1.2F;
  float balance = 0;
  for (const MeshItem& item : meshes) {
    const std::vector<MaterialPainter> painters(item.materials.begin(), item.materials.end());
    const Mesh& mesh = *item.mesh;
    std::vector<Triangle> corners;
    for (int polygon = 0; polygon < mesh.polygon_count(); ++polygon) {
      corners.clear();
      triangulate_polygon(mesh, polygon, corners);
      for (const Triangle& each : corners) {
        const Vec3 colour =
            mesh.slot(polygon) < count(painters) ? painters[mesh.slot(polygon)].colour_at(mesh, each) : Vec3(1);
        const float area =
            length(area_normal(mesh.positions, {mesh.corner_vertices[each[0]], mesh.corner_vertices[each[1]],
                                                mesh.corner_vertices[each[2]]}));
        balance += colour.g > kGreener * colour.r && kBluer * colour.g > colour.b ? area : -area;
      }
    }
  }
  return balance > 0;
}

// Any solid can be read as a trunk and a head. A creature has limbs, or is long.
bool is_creature(const Body& body, const TriangleMesh& surface) {
  constexpr float kLong = 0.8F;  // its length squared over its area; a ball has 0.3, and a cube at most 0.5
  float length = 0;
  for (const Part& part : body.parts) {
    if (is_limb(part) || part.kind == PartKind::fin || part.kind == PartKind::tentacle) return true;
    if (part.kind <= PartKind::tail) length += Path(part.guides).length();
  }
  float area = 0;
  for (const Triangle& triangle : surface.triangles) area += glm::length(area_normal(surface.positions, triangle));
  return square(length) > kLong * area;
}

Nature nature_of(const Body& body, const std::vector<MeshItem>& meshes, const TriangleMesh& surface) {
  using enum PartKind;
  const auto has = [&](PartKind role) { return std::ranges::count(body.parts, role, &Part::kind); };
  if (has(leg) >= 6) return Nature::arthropod;
  if (has(leg) == 0 && has(fin) + has(tentacle) > 0) return Nature::fish;
  if (has(wing) > 0 && has(leg) + has(arm) <= 2) {
    // Artists give birds and bats much the same bones, but their shapes differ.
    const std::string plan =
        on_imported_skeleton(body) ? fit_of_shape(surface).value_or(BodyFit()).template_name : body.name;
    const bool has_membrane = !on_imported_skeleton(body) && std::ranges::any_of(body.parts, [&](const Part& part) {
      return is_membrane(body.parts, part);
    });
    if (plan == "wyvern" || plan == "dragon") return Nature::reptile;
    return plan == "bat" || (plan != "bird" && has_membrane) ? Nature::beast : Nature::bird;
  }
  if (has(leg) == 2 && has(arm) == 0) return Nature::bird;
  if (has(leg) == 2 && has(tail) == 0) return Nature::person;
  if (has(leg) == 0) return Nature::reptile;
  if (is_mostly_green(meshes)) return Nature::reptile;
  if (has(ear) > 0) return Nature::beast;
  return has(wing) > 0 || has_heavy_tail(body, surface) ? Nature::reptile : Nature::beast;
}

}  // namespace

void read_coat_anatomy(const Document& document, Groom& groom) {
  groom.anatomy = {};
  const std::vector<MeshItem> meshes = creature_meshes(document, groom);
  const TriangleMesh surface = rest_surface(meshes, assemble_authored(document.setup));
  const auto shares_skin = [&](const Body& each) { return contains(each.meshes, groom.meshes.front()); };
  Body body;
  if (const Body* rigged = document.setup.features.find_if<Body>(shares_skin)) {
    body = *rigged;
  } else {
    std::optional<BodyFit> fit = has_skeleton(document, "") ? fit_of_skeleton(document, groom) : std::nullopt;
    if (!fit) fit = fit_of_shape(surface);
    if (!fit) return;
    body.name = fit->template_name;
    body.frame = fit->frame;
    body.parts = std::move(fit->parts);
  }
  groom.frame = body.frame;
  if (!is_creature(body, surface)) return;
  groom.anatomy = {nature_of(body, meshes, surface), body.parts};
  if (body.id.empty() || on_imported_skeleton(body)) return;
  for (Part& part : groom.anatomy.parts) {
    std::vector<Id> joints;
    for (int guide = 0; guide + 1 < count(part.guides); ++guide) joints.push_back(joint_id(body, part, guide));
    part.joints = std::move(joints);
  }
}

}  // namespace pinion
