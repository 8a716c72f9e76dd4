#include "tests/support/membrane_measures.h"

#include <set>

#include "core/mesh/surface_query.h"
#include "core/mesh/topology.h"
#include "rig/wing/wing.h"
#include "tests/support/fixtures.h"

namespace pinion::test {
namespace {

bool moves_with_wing(const Scene& scene, const Body& body, const Id& joint) {
  return std::ranges::any_of(body.parts, [&](const Part& part) {
    if (part.kind != PartKind::wing) return false;
    const int shoulder = scene.node(joint_id(body, part, 0)), node = scene.node(joint);
    return node == shoulder || scene.is_below(node, shoulder);
  });
}

}  // namespace

KeptWingMeasures::KeptWingMeasures(const Snapshot& creature) : creature_(creature) {
  const Scene& scene = *creature.scene;
  const auto& body = first<Body>(creature.document);
  const TriangleMesh stored = surface_of(creature);
  std::vector<Vec3> modelled;
  std::vector<bool> of_wing;
  for (int m = 0; m < count(scene.meshes); ++m) {
    const MeshItem& item = scene.meshes[m];
    const RigMesh& skin = scene.rig().meshes[m];
    const int hips = std::max(index_of(item.skin.joints, joint_id(body, body.parts.front(), 0)), 0);
    const Mat4 placement = scene.rest_worlds[skin.joints[hips]] * scene.instance.identity.inverse_binds[m][hips];
    std::vector<bool> wing_joints;
    wing_joints.reserve(item.skin.joints.size());
    for (const Id& joint : item.skin.joints) wing_joints.push_back(moves_with_wing(scene, body, joint));
    for (const int v : skin.deformer->split().source_vertices) {
      modelled.push_back(transform_point(placement, item.mesh->positions[v]));
      float weight = 0;
      for (const Influence& each : item.skin.empty() ? VertexWeights() : (*item.skin.weights)[v])
        weight += each.weight > 0 && wing_joints[each.joint] ? each.weight : 0;
      if (item.skin.empty() || scene.name_of(item.skin.joints[(*item.skin.weights)[v][0].joint]) != "scenery")
        creature_vertices_.push_back(count(of_wing));
      of_wing.push_back(weight > 0.5F);
    }
  }
  welded_ = weld(stored.positions, stored.triangles).vertex;
  std::set<std::array<int, 2>> sides;
  for (const Triangle& triangle : stored.triangles) {
    const bool is_wing = std::ranges::any_of(triangle, [&](int v) { return of_wing[v]; });
    for (int k = 0; k < 3 && is_wing; ++k) {
      const int from = triangle[k], to = triangle[(k + 1) % 3];
      const auto [low, high] = std::minmax(welded_[from], welded_[to]);
      if (low != high && sides.insert({low, high}).second)
        edges_.push_back({from, to, distance(modelled[from], modelled[to]), false});
    }
    if (!is_wing) body_.push_back(triangle);
  }
  const bool is_grown = scene.mesh(first<Wings>(creature.document).id + "/membrane_L") >= 0;
  const std::vector<bool> at_rest = crossings(stored.positions);
  for (int e = 0; e < count(edges_); ++e) edges_[e].is_rooted = is_grown && at_rest[e];
}

std::vector<bool> KeptWingMeasures::crossings(std::span<const Vec3> places) const {
  const SurfaceQuery body({{places.begin(), places.end()}, body_});
  std::vector<bool> crossed;
  for (const Edge& edge : edges_) {
    const Vec3 span = places[edge.to] - places[edge.from];
    const float reach = length(span);
    const Ray ray{places[edge.from], unit_or(span, kY)};
    const auto shares_an_end = [&](const SurfaceHit& hit) {
      return std::ranges::any_of(body_[hit.point.triangle], [&](int v) {
        return welded_[v] == welded_[edge.from] || welded_[v] == welded_[edge.to];
      });
    };
    std::optional<SurfaceHit> hit = body.cast(ray, 0, reach);
    while (hit && shares_an_end(*hit)) hit = body.cast(ray, hit->distance + 1e-3F * reach, reach);
    crossed.push_back(hit.has_value());
  }
  return crossed;
}

KeptWingMeasures::Figures KeptWingMeasures::at(const Cursor& cursor) const {
  const std::vector<Vec3> places = surface_of(creature_, cursor).positions;
  const std::vector<bool> crossed = crossings(places);
  Figures figures;
  for (int e = 0; e < count(edges_); ++e) {
    const Edge& edge = edges_[e];
    if (!(distance(places[edge.from], places[edge.to]) < 1.2F * edge.length))
      figures.stretched_share += 1 / static_cast<float>(count(edges_));
    if (crossed[e] && !edge.is_rooted) ++figures.crossing_edges;
  }
  const Plane middle = first<Body>(creature_.document).mirror_plane();
  const auto across = [&](int v) { return middle.height(places[v]); };
  const auto [right, left] = std::ranges::minmax(creature_vertices_, {}, across);
  figures.width = across(left) - across(right);
  return figures;
}

KeptWingMeasures::Figures KeptWingMeasures::worst_in(const std::string& clip) const {
  constexpr int kSpans = 6;
  const float seconds = find_by_name(creature_.scene->clips, clip)->seconds;
  Figures worst;
  for (int moment = 0; moment <= kSpans; ++moment) {
    const Figures now = at({clip, -1, seconds * static_cast<float>(moment) / kSpans});
    worst = {std::max(worst.stretched_share, now.stretched_share), std::max(worst.crossing_edges, now.crossing_edges),
             std::max(worst.width, now.width)};
  }
  return worst;
}

}  // namespace pinion::test
