#include "rig/framework/scene/assembly.h"

#include "core/operations/constraints.h"

namespace pinion {

const Node* Assembly::find(const Id& id) const {
  const auto found = indices_.find(id);
  if (found != indices_.end()) return &nodes_[found->second];
  return earlier_ != nullptr ? earlier_->find(id) : nullptr;
}

Mat4 Assembly::rest_world(const Id& id) const {
  const auto found = indices_.find(id);
  if (found != indices_.end()) return rest_worlds_[found->second];
  return earlier_ != nullptr ? earlier_->rest_world(id) : Mat4(1);
}

Node& Assembly::add(Node node) {
  rest_worlds_.push_back(rest_world(node.parent) * to_matrix(node.rest));
  if (!indices_.emplace(node.id, count(nodes_)).second) throw Error("two items have the id '{}'", node.id);
  return nodes_.emplace_back(std::move(node));
}

Node& Assembly::place(Node node) {
  node.rest = decompose(inverse_affine(rest_world(node.parent)) * to_matrix(node.rest));
  if (distance(node.rest.scale, Vec3(1)) < 1e-5F) node.rest.scale = Vec3(1);
  return add(std::move(node));
}

Node& Assembly::add_control(const Id& id, const std::string& name, const Id& parent, const Transform& in_world,
                            ControlShape shape, float size, Side side) {
  place({offset_of(id), name + "_offset", parent, NodeKind::helper, in_world});
  return add({.id = id,
              .name = name,
              .parent = offset_of(id),
              .kind = NodeKind::control,
              .side = side,
              .free_channels = kTranslates | kRotates,
              .shape = shape,
              .shape_placement = {.scale = Vec3(size)}});
}

void Assembly::drive(const ChannelKey& driver, const ChannelKey& driven, Curve curve) {
  constraints.push_back({.id = fmt::format("{}.{}<{}.{}", driven.item, driven.channel, driver.item, driver.channel),
                         .kind = ConstraintKind::driven_key,
                         .driver = driver,
                         .driven = driven,
                         .curve = std::move(curve)});
}

void Assembly::drive(const ChannelKey& driver, const ChannelKey& driven, float factor) {
  constexpr float kFar = 4096;
  constexpr auto kLinear = Interpolation::linear;
  drive(driver, driven,
        Curve({{-kFar, -kFar * factor, kLinear},
               {-8, -8 * factor, kLinear},
               {0, 0, kLinear},
               {kFar, kFar * factor, kLinear}}));
}

ConstraintItem& Assembly::constrain(ConstraintKind kind, const Id& node, const std::vector<Id>& targets) {
  ConstraintItem item{fmt::format("{}/{}", node, kConstraintNames[static_cast<int>(kind)]), kind, {node}};
  for (const Id& target : targets) {
    item.targets.push_back({target, kept_offset(kind == ConstraintKind::point ? TransformConstraint::Kind::point
                                                                              : TransformConstraint::Kind::parent,
                                                rest_world(node), rest_world(find(node)->parent), rest_world(target))});
  }
  return constraints.emplace_back(std::move(item));
}

void Assembly::merge(const Assembly& other) {
  for (const Node& node : other.nodes_) {
    const auto earlier = indices_.find(node.id);
    if (earlier == indices_.end()) {
      add(node);
      continue;
    }
    nodes_[earlier->second] = node;
    rest_worlds_[earlier->second] = rest_world(node.parent) * to_matrix(node.rest);
  }
  for (const MeshItem& mesh : other.meshes) {
    MeshItem* earlier = find_by_id(meshes, mesh.id);
    (earlier != nullptr ? *earlier : meshes.emplace_back()) = mesh;
  }
  limits.insert(other.limits.begin(), other.limits.end());
  adoptions.insert(other.adoptions.begin(), other.adoptions.end());
  append(attributes, other.attributes);
  append(constraints, other.constraints);
  append(clips, other.clips);
  append(poses, other.poses);
  append(automations, other.automations);
  append(spaces, other.spaces);
  products.merge(other.products);
  append(linkers, other.linkers);
  append(notes, other.notes);
}

std::vector<Node> parents_first(const std::vector<Node>& nodes) {
  std::unordered_map<Id, int> indices;
  for (int i = 0; i < count(nodes); ++i) indices[nodes[i].id] = i;
  std::vector<Node> ordered;
  ordered.reserve(nodes.size());
  std::vector<int> reached_from(nodes.size(), -1), waiting;
  for (int start = 0; start < count(nodes); ++start) {
    int at = start;
    while (at >= 0 && reached_from[at] < 0) {
      reached_from[at] = start;
      waiting.push_back(at);
      const auto parent = indices.find(nodes[at].parent);
      at = parent == indices.end() ? -1 : parent->second;
    }
    if (at >= 0 && reached_from[at] == start) {
      throw Error("that would make a cycle: '{}' would be below '{}', which is below it", nodes[waiting.back()].name,
                  nodes[at].name);
    }
    for (; !waiting.empty(); waiting.pop_back()) ordered.push_back(nodes[waiting.back()]);
  }
  return ordered;
}

Assembly assemble_authored(const Setup& setup) {
  Assembly assembly;
  for (Node& node : parents_first(*setup.nodes)) assembly.add(std::move(node));
  assembly.meshes = setup.meshes;
  assembly.attributes = setup.attributes;
  return assembly;
}

}  // namespace pinion
