#include "rig/crowd/body_zones.h"

namespace pinion {
namespace {

// Nothing for a lesser part, which is of the zone that it grows from.
std::optional<BodyZone> zone_at(const Body& body, const Part& part, int guide) {
  switch (part.kind) {
    case PartKind::spine:
      return guide == 0 && count(part.guides) > 2 ? BodyZone::hips : BodyZone::trunk;
    case PartKind::neck:
      return guide + 2 >= count(part.guides) ? BodyZone::head : BodyZone::trunk;
    case PartKind::arm:
      return guide < part.ik_first                   ? BodyZone::trunk
             : guide < part.ik_first + part.ik_bones ? BodyZone::arm
                                                     : BodyZone::hand;
    case PartKind::leg:
      return count(part.guides) > 2 && guide >= ankle_guide(body, part) ? BodyZone::foot : BodyZone::leg;
    case PartKind::tail:
      return BodyZone::tail;
    case PartKind::wing:
      return BodyZone::wing;
    default:
      return std::nullopt;
  }
}

std::vector<BodyZone> node_zones(const Prototype& prototype) {
  const Body& body = prototype.body;
  std::vector<std::optional<BodyZone>> own(prototype.parents.size());
  for (const Part& part : body.parts) {
    for (int g = 0; g < count(part.guides); ++g) {
      const int node = prototype.node(joint_id(body, part, g));
      const std::optional<BodyZone> zone = zone_at(body, part, g);
      if (node >= 0 && zone) own[node] = zone;
    }
  }
  std::vector<BodyZone> zones(own.size());
  for (int n = 0; n < count(zones); ++n)
    zones[n] = own[n].value_or(prototype.parents[n] < 0 ? BodyZone::trunk : zones[prototype.parents[n]]);
  return zones;
}

}  // namespace

std::vector<RestSkin> rest_skins(const Prototype& prototype) {
  const std::vector<BodyZone> zones = node_zones(prototype);
  const Transform& frame = prototype.body.frame;
  std::vector<RestSkin> skins;
  for (int m = 0; const BakedScene::Mesh& mesh : prototype.baked.meshes) {
    DeformedMesh posed = prototype.baked.posed(mesh);
    RestSkin& skin = skins.emplace_back(&mesh.deformer->split(), std::move(posed.positions), std::move(posed.normals));
    for (int v = 0; v < count(skin.places); ++v) {
      skin.places[v] = conjugate(frame.rotation) * (skin.places[v] - frame.translation);
      skin.normals[v] = conjugate(frame.rotation) * skin.normals[v];
      skin.zones.push_back(zones[prototype.joints_of(m)[mesh.deformer->weights_of(v)[0].joint]]);
    }
    ++m;
  }
  return skins;
}

}  // namespace pinion
