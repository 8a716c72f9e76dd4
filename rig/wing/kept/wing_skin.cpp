#include "rig/wing/kept/wing_skin.h"

#include "core/mesh/surface_query.h"

namespace pinion::kept {
namespace {

// Shares of the wing's length.
constexpr float kRootBlend = 0.04F;   // over which the flank turns into wing
constexpr float kClearOfRoot = 0.3F;  // a chord this far out is the wing's alone
constexpr float kLeastReach = 0.4F;   // skin that ends nearer to the shoulder is no wing
// The flank is where the skin has thinned to this share of the way from the wing's thickness to the trunk's.
constexpr float kFlankThickness = 0.55F;
constexpr int kFlankSteps = 48;

void read_vertices(WingSkin& skin, const WingSkeleton& skeleton, const std::vector<MeshItem>& meshes) {
  const Motions spread = skeleton.spread_motions();
  for (int m = 0; m < count(meshes); ++m) {
    const MeshItem& item = meshes[m];
    const int first = count(skin.vertices);
    for (const Triangle& t : vertex_triangles(*item.mesh))
      skin.triangles.push_back({first + t[0], first + t[1], first + t[2]});
    std::vector<int> joints;
    for (const Id& id : item.skin.empty() ? std::vector{item.carrier} : item.skin.joints)
      joints.push_back(skeleton.joint_named(id));
    for (int v = 0; v < count(item.mesh->positions); ++v) {
      WingSkin::Vertex vertex{transform_point(skeleton.from_meshes[m], item.mesh->positions[v]),
                              item.skin.empty() ? wholly_on(0) : (*item.skin.weights)[v]};
      for (Influence& influence : vertex.weights) {
        influence.joint = joints[influence.joint];
        if (skeleton.folds(influence.joint)) vertex.on_arm += influence.weight;
      }
      vertex.spread = skinned(vertex.place, vertex.weights, spread);
      skin.vertices.push_back(vertex);
    }
  }
}

// Goes outwards from the spine at a few places along the wing's root, until the skin is about as thin as the wing.
float find_flank(const WingSkin& skin, const WingSkeleton& skeleton, Vec3 shoulder) {
  TriangleMesh surface;
  Box root;
  const float outside = std::max(shoulder.x, 0.F) + kClearOfRoot * skin.length;
  for (const WingSkin::Vertex& vertex : skin.vertices) {
    surface.positions.push_back(vertex.spread);
    if (vertex.on_arm > 0.5F && vertex.spread.x < outside) root.add(vertex.spread);
  }
  const auto counts = [&](int v) {
    const PartKind role = skeleton.joints[skin.vertices[v].weights[0].joint].role;
    return role == PartKind::spine || role == PartKind::wing;
  };
  std::ranges::copy_if(skin.triangles, std::back_inserter(surface.triangles),
                       [&](const Triangle& triangle) { return std::ranges::any_of(triangle, counts); });
  float flank = std::max(shoulder.x, 0.F) / 2;
  if (root.empty() || surface.triangles.empty()) return flank;
  const float above = bounds_of(surface.positions).diagonal();
  const SurfaceQuery query(std::move(surface));
  for (const float share : {0.35F, 0.5F, 0.65F}) {
    const auto thickness = [&](float x) {
      const Vec3 place(x, 0, mix(root.low.z, root.high.z, share));
      const auto top = query.cast({place + kY * above, -kY}), bottom = query.cast({place - kY * above, kY});
      return top && bottom ? top->position.y - bottom->position.y : 0;
    };
    const float step = outside / kFlankSteps, thin = mix(thickness(outside), thickness(step), kFlankThickness);
    int steps = 1;
    while (steps < kFlankSteps && thickness(static_cast<float>(steps + 1) * step) > thin) ++steps;
    if (steps < kFlankSteps) flank = std::max(flank, static_cast<float>(steps) * step);
  }
  return flank;
}

}  // namespace

WingSkin::WingSkin(const WingSkeleton& skeleton, const std::vector<MeshItem>& meshes, Start start) {
  read_vertices(*this, skeleton, meshes);
  const Motions spread = skeleton.spread_motions();
  const Vec3 shoulder = skeleton.on_bone(skeleton.shoulder, 0).at(spread);
  const float arm = distance(shoulder, skeleton.on_bone(skeleton.arm_bones - 1, 1).at(spread));
  for (const Vertex& vertex : vertices) {
    if (vertex.on_arm > 0.5F) length = std::max(length, distance(vertex.spread, shoulder));
  }
  if (length < kLeastReach * arm) {
    length = arm;
    return;
  }
  flank = find_flank(*this, skeleton, shoulder);
  if (start != Start::at_flank) flank = std::max(flank, shoulder.x);
  for (Vertex& vertex : vertices) {
    const float outside =
        start == Start::as_bound ? 1 : smoothstep(flank, flank + kRootBlend * length, vertex.spread.x);
    vertex.wing = outside * smoothstep(0.05F, 0.5F, vertex.on_arm);
  }
  const TriangleMesh flat = plan();
  Vec2 facing(0);  // up and down
  for (const Triangle& triangle : flat.triangles) {
    const float up = area_normal(flat.positions, triangle).y;
    facing[up > 0 ? 0 : 1] += std::abs(up);
  }
  area = std::max(facing.x, facing.y);
}

bool WingSkin::is_wing(const Triangle& triangle) const {
  return std::ranges::any_of(triangle, [&](int v) { return vertices[v].is_wing(); });
}

const WingSkin::Vertex* WingSkin::nearest(Vec3 spread, bool of_wing) const {
  const int best = best_index(count(vertices), [&](int v) {
    return vertices[v].is_wing() == of_wing ? -length_squared(vertices[v].spread - spread) : -kInfinity;
  });
  return best >= 0 && vertices[best].is_wing() == of_wing ? &vertices[best] : nullptr;
}

TriangleMesh WingSkin::plan() const {
  TriangleMesh flat;
  for (const Vertex& vertex : vertices) flat.positions.push_back(flattened(vertex.spread, kY));
  std::ranges::copy_if(triangles, std::back_inserter(flat.triangles),
                       [&](const Triangle& triangle) { return is_wing(triangle); });
  return flat;
}

std::vector<const WingSkin::Vertex*> WingSkin::seam() const {
  std::vector<const Vertex*> found;
  for (const Triangle& triangle : triangles) {
    for (const int v : triangle) {
      if (!vertices[v].is_wing() && is_wing(triangle)) found.push_back(&vertices[v]);
    }
  }
  for (const int v : loose_root) found.push_back(&vertices[v]);
  if (!found.empty()) return found;
  // A wing that is a separate piece has its innermost edge instead.
  float innermost = kInfinity;
  for (const Vertex& vertex : vertices) innermost = std::min(innermost, vertex.is_wing() ? vertex.spread.x : kInfinity);
  for (const Vertex& vertex : vertices) {
    if (vertex.is_wing() && vertex.spread.x <= innermost + 2 * kRootBlend * length) found.push_back(&vertex);
  }
  return found;
}

VertexWeights trunk_weights(const WingSkeleton& skeleton, const VertexWeights& weights) {
  WeightSum sum;
  for (const auto [joint, weight] : used(weights)) {
    const bool on_other_wing = skeleton.joints[joint].role == PartKind::wing && skeleton.joints[joint].bone < 0;
    sum.add(skeleton.folds(joint) || on_other_wing ? WingSkeleton::kChest : joint, weight);
  }
  return sum.take();
}

CarriedPoint seam_point(const WingSkeleton& skeleton, std::span<const WingSkin::Vertex* const> seam, float z) {
  Box box;
  for (const WingSkin::Vertex* vertex : seam) box.add(vertex->spread);
  const float reach = std::max(box.extent().z / 4, 1e-9F);
  Vec4 sum(0);
  WeightSum weights;
  for (const WingSkin::Vertex* vertex : seam) {
    const float nearness = 1 / square(1 + square((vertex->spread.z - z) / reach));
    sum += Vec4(vertex->place.x, vertex->place.y, vertex->place.z - vertex->spread.z + z, 1) * nearness;
    weights.add(trunk_weights(skeleton, vertex->weights), nearness);
  }
  return {Vec3(sum) / sum.w, weights.take(2)};
}

Vec2 chord_of(const TriangleMesh& plan, Vec3 from, Vec3 way) {
  const Vec3 aside = cross(kY, way);
  Vec2 ends(kInfinity, -kInfinity);
  for (const Triangle& triangle : plan.triangles) {
    for (int k = 0; k < 3; ++k) {
      const Vec3 a = plan.positions[triangle[k]] - from, b = plan.positions[triangle[(k + 1) % 3]] - from;
      const float a_side = dot(a, aside), b_side = dot(b, aside);
      if ((a_side < 0) == (b_side < 0)) continue;
      const float along = dot(mix(a, b, a_side / (a_side - b_side)), way);
      ends = {std::min(ends.x, along), std::max(ends.y, along)};
    }
  }
  return ends.x <= ends.y ? ends : Vec2(0);
}

}  // namespace pinion::kept
