#include "rig/wing/leading_edge.h"

namespace pinion {
namespace {

// Along the arm: beyond the mantle, the marginal coverts nearest to these places carry the skin.
constexpr std::array kEdgeAlongs{0.3F, 0.65F, 1.1F, 1.7F};
// Of the way down to the arm: the skin starts just under the quills, so that none shows between them.
constexpr float kUnderQuills = 0.09F;

// The laid feathers that carry the skin, from the root outwards.
std::vector<const LaidFeather*> edge_feathers(const Wings& wings, const Layout& layout, const Assembly& out) {
  std::vector<const LaidFeather*> chosen;
  const auto choose = [&](const std::string& group, float along) {
    const LaidFeather* nearest = nullptr;
    for (const LaidFeather& feather : layout.feathers) {
      if (feather.group->name != group || out.find(feather_control_id(wings, feather.role())) == nullptr) continue;
      if (nearest == nullptr || std::abs(feather.seat.along - along) < std::abs(nearest->seat.along - along))
        nearest = &feather;
    }
    if (nearest != nullptr && !contains(chosen, nearest)) chosen.push_back(nearest);
  };
  choose("mantle", 0);
  for (const float along : kEdgeAlongs) choose("marginal_covert", along);
  return chosen;
}

}  // namespace

void add_leading_edge(const Wings& wings, const Body& body, const WingAnatomy& anatomy, const WingAnatomy::Wing& wing,
                      const Layout& layout, const Material& material, Assembly& out) {
  const std::vector<const LaidFeather*> feathers = edge_feathers(wings, layout, out);
  if (count(feathers) < 2) return;
  const std::string side = suffix_of(wing.part->side);
  const auto bone_at = [&](float along) {
    return joint_id(body, *wing.part, wing.part->ik_first + wing.arm.bone_at(along));
  };
  const Id chest = out.find(bone_at(0))->parent;
  MeshItem item{.id = wings.id + "/wing_edge" + side, .name = "wing_edge" + side, .materials = {material}};
  item.materials[0].two_sided = true;
  Mesh& mesh = item.mesh.edit();
  const auto add_vertex = [&](Vec3 place, const Id& joint) {
    if (!contains(item.skin.joints, joint)) item.skin.joints.push_back(joint);
    mesh.positions.push_back(place);
    item.skin.weights.edit().push_back({Influence{index_of(item.skin.joints, joint), 1}});
  };
  for (int f = 0; f < count(feathers); ++f) {
    const float along = feathers[f]->seat.along;
    const Id quill = feather_control_id(wings, feathers[f]->role()) + "/1";
    const std::string name = fmt::format("wing_edge_{}{}", f + 1, side);
    const Id joint = wings.id + "/" + name;
    const Vec3 top = origin_of(out.rest_world(quill));
    out.place({.id = joint,
               .name = name,
               .parent = bone_at(along),
               .kind = NodeKind::joint,
               .rest = {top},
               .side = wing.part->side,
               .free_channels = 0});
    out.constrain(ConstraintKind::point, joint, {quill});
    add_vertex(mix(top, transform_point(to_matrix(anatomy.frame), wing.sided(wing.arm.place(along))), kUnderQuills),
               joint);
    // The innermost corner lies within the trunk.
    const Vec3 on_bone =
        f == 0 ? wing.arm.joints[0] * Vec3(0.3F, 1, 1) - kY * wing.arm.radius_at(0) : wing.arm.place(along);
    add_vertex(transform_point(to_matrix(anatomy.frame), wing.sided(on_bone)),
               f == 0 && !chest.empty() ? chest : bone_at(along));
    if (f > 0) mesh.add_polygon({2 * f - 2, 2 * f - 1, 2 * f + 1, 2 * f});
  }
  add_vertex(transform_point(to_matrix(anatomy.frame), wing.sided(wing.arm.joints[2])), bone_at(2));
  const int wrist = 2 * count(feathers);
  mesh.add_polygon({wrist - 2, wrist - 1, wrist});
  out.meshes.push_back(std::move(item));
}

}  // namespace pinion
