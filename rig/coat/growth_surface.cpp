#include "rig/coat/growth_surface.h"

namespace pinion {

GrowthSurface::GrowthSurface(const Groom& groom, const BuildContext& context) : backwards_(groom.frame.rotation * -kZ) {
  TriangleMesh all;
  for (const MeshItem& item : context.meshes) {
    Skin& skin =
        skins_.emplace_back(Skin{.item = &item,
                                 .surface = {item.mesh->positions},
                                 .first_triangle = count(all.triangles),
                                 .to_growth = to_modelled_space(item, context.earlier.rest_world(item.carrier))});
    for (int polygon = 0; polygon < item.mesh->polygon_count(); ++polygon) {
      triangulate_polygon(*item.mesh, polygon, skin.corners);
      skin.slots.resize(skin.corners.size(), std::min(item.mesh->slot(polygon), count(item.materials)));
    }
    for (const auto& [a, b, c] : skin.corners)
      skin.surface.triangles.push_back(
          {item.mesh->corner_vertices[a], item.mesh->corner_vertices[b], item.mesh->corner_vertices[c]});
    skin.painters = {item.materials.begin(), item.materials.end()};
    skin.painters.emplace_back(Material());
    std::vector<Vec3> positions = item.mesh->positions;
    for (Vec3& position : positions) box_.add(position = transform_point(skin.to_growth, position));
    all.add(positions, skin.surface.triangles);
  }
  surface_.emplace(std::move(all));
  for (Skin& skin : skins_) read_bones(skin, groom, context);
}

void GrowthSurface::read_bones(Skin& skin, const Groom& groom, const BuildContext& context) {
  const pinion::Skin& bound = skin.item->skin;
  const int joints = count(bound.joints);
  std::vector<Vec3> places, &flows = flows_.emplace_back(joints, Vec3(0));
  for (int j = 0; j < joints; ++j) {
    places.push_back(origin_of(bound.inverse_binds.empty() ? context.earlier.rest_world(bound.joints[j])
                                                           : inverse_affine(bound.inverse_binds[j])));
    skin.in_region.push_back(contains(groom.region, bound.joints[j]));
  }
  std::vector<int> parents(joints, -1);
  for (int j = 0; j < joints; ++j) {
    const Node* node = context.earlier.find(bound.joints[j]);
    while (node != nullptr && parents[j] < 0) {
      parents[j] = index_of(bound.joints, node->parent);
      node = context.earlier.find(node->parent);
    }
    if (parents[j] >= 0 && parents[parents[j]] >= 0) skin.bones.push_back({parents[j], places[parents[j]], places[j]});
  }
  // Exporters leave any bind matrix on a joint that moves nothing, so its scale would not be the creature's.
  std::vector<bool> moves_skin(joints);
  for (const VertexWeights& weights : *bound.weights) moves_skin[weights[0].joint] = true;
  const auto depth = [&](int j) {
    int above = 0;
    for (; parents[j] >= 0; j = parents[j]) ++above;
    return above;
  };
  skin.top_joint = std::max(best_index(joints, [&](int j) { return moves_skin[j] ? -depth(j) : -joints; }), 0);

  // Bones run away from the hips. Those of the trunk that run forwards, to the head, are turned round.
  const Plane middle = groom.mirror_plane();
  const auto on_trunk = [&](int j) { return std::abs(middle.height(places[j])) < 0.012F * size(); };
  const Vec3 headwards = groom.frame.rotation * normalize(Vec3(0, 0.6F, 1));
  for (int j = 0; j < joints; ++j) {
    const int parent = parents[j];
    if (parent < 0 || (on_trunk(parent) && !on_trunk(j))) continue;
    Vec3 way = unit_or(places[j] - places[parent], Vec3(0));
    if (on_trunk(j) && dot(way, headwards) > 0) way = -way;
    flows[parent] += way;
    if (!contains(parents, j)) flows[j] = way;
  }
  for (Vec3& flow : flows) flow = unit_or(flow, backwards_);
}

int GrowthSurface::skin_of(const SurfacePoint& point) const {
  return static_cast<int>(std::ranges::upper_bound(skins_, point.triangle, {}, &Skin::first_triangle) -
                          skins_.begin()) -
         1;
}

float GrowthSurface::region_share(const SurfacePoint& point) const {
  const Skin& skin = skins_[skin_of(point)];
  float fraction = 0;
  for (int k = 0; k < 3 && !skin.item->skin.empty(); ++k) {
    for (const auto& [joint, weight] :
         used((*skin.item->skin.weights)[skin.surface.triangles[on_skin(point).triangle][k]]))
      fraction += skin.in_region[joint] ? weight * point.barycentric[k] : 0;
  }
  return fraction;
}

Vec3 GrowthSurface::flow(const SurfacePoint& point) const {
  const int index = skin_of(point);
  const Skin& skin = skins_[index];
  // A little of the way down, for faces that look straight along the flow.
  Vec3 sum = 0.35F * backwards_ - 0.1F * kY;
  for (int k = 0; k < 3 && !skin.item->skin.empty(); ++k) {
    for (const auto& [joint, weight] :
         used((*skin.item->skin.weights)[skin.surface.triangles[on_skin(point).triangle][k]]))
      sum += flows_[index][joint] * (weight * point.barycentric[k]);
  }
  return sum;
}

float GrowthSurface::along(Vec3 place) const {
  return saturate(0.5F +
                  dot(place - box_.centre(), backwards_) / std::max(dot(box_.extent(), abs(backwards_)), 1e-20F));
}

Vec3 GrowthSurface::colour(const SurfacePoint& point) const {
  const Skin& skin = skins_[skin_of(point)];
  const int triangle = on_skin(point).triangle;
  return pow(skin.painters[skin.slots[triangle]].colour_at(*skin.item->mesh, skin.corners[triangle], point.barycentric),
             Vec3(2.2F));
}

}  // namespace pinion
