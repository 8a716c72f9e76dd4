#include "rig/common/skin/bind.h"

#include "core/mesh/thinned_surface.h"
#include "core/mesh/topology.h"
#include "core/parallel.h"
#include "core/shape/symmetry.h"
#include "rig/common/anatomy/body.h"
#include "rig/common/skin/bind_skeleton.h"
#include "rig/common/skin/jaw_weights.h"
#include "rig/common/skin/weight_mirror.h"
#include "rig/framework/document/skins.h"
#include "rig/framework/scene/rest_shape.h"

namespace pinion {
namespace {

// What is no part of the creature gets the joint number after the skeleton's last.
Weights solve(const Document& document, const TriangleMesh& surface, const BindSkeleton& skeleton) {
  const Settings settings(document.settings);
  const int joints = count(skeleton.joints);
  Weights weights = bind_to_bones(surface, skeleton.bones, skeleton.parents,
                                  {settings.number("bind.smoothness"), settings.number("bind.rigid_below"), joints});
  const SurfaceQuery query(surface);
  for (const Symmetry& symmetry : find_symmetries(query)) {
    if (symmetry.error > kSymmetricBelow) break;
    const std::vector<int> twins = twin_joints(skeleton.bones, joints + 1, symmetry.plane);
    if (std::ranges::count(twins, -1) > joints / 5) continue;
    symmetrise(query, symmetry.plane, twins, weights);
    break;
  }
  return weights;
}

Weights solve_thinned(const Document& document, const TriangleMesh& surface, const BindSkeleton& skeleton) {
  const Welded welded = weld(surface.positions, surface.triangles);
  const ThinnedSurface thinned(welded.mesh, kMostStudiedVertices);
  const Weights coarse = solve(document, thinned.mesh, skeleton);
  const std::vector<SurfacePoint> points = thinned.points_under(welded.mesh.positions);
  Weights weights(surface.positions.size());
  parallel_ranges(count(weights), 4096, [&](int begin, int end) {
    WeightSum sum;
    for (int v = begin; v < end; ++v) {
      const auto& [triangle, shares] = points[welded.vertex[v]];
      if (triangle < 0) sum.add(coarse[thinned.vertex[welded.vertex[v]]], 1);
      for (int k = 0; k < 3 && triangle >= 0; ++k) sum.add(coarse[thinned.mesh.triangles[triangle][k]], shares[k]);
      weights[v] = sum.take(kMaxInfluences, true);
    }
  });
  return weights;
}

// A node outside the rig, so that a floor stays where it is when the creature walks off.
void add_still_joint(Document& document, BindSkeleton& skeleton) {
  const Id id(kStillNode);
  if (find_by_id(*document.setup.nodes, id) == nullptr) document.setup.nodes.edit().push_back({id, id});
  skeleton.joints.push_back(id);
  if (!skeleton.inverse_binds.empty()) skeleton.inverse_binds.emplace_back(1);
}

// Painted vertices keep their weights for the joints that are still there.
Skin fresh_skin(const Skin& old, const std::vector<Id>& joints, std::span<const VertexWeights> solved,
                bool keep_painted) {
  Skin skin{
      .joints = joints, .weights = Weights(solved.begin(), solved.end()), .locked = old.locked, .method = old.method};
  if (!keep_painted) return skin;
  skin.painted = old.painted;
  WeightSum sum;
  for (int v = 0; v < count(*old.painted); ++v) {
    if ((*old.painted)[v] == 0) continue;
    for (const auto& [joint, weight] : used((*old.weights)[v])) {
      if (const int kept = index_of(joints, old.joints[joint]); kept >= 0) sum.add(kept, weight);
    }
    if (!sum.empty()) skin.weights.edit()[v] = sum.take();
  }
  return skin;
}

// `bound` are the meshes as they are to be bound, in the world.
void store(Document& document, const std::vector<MeshItem>& bound, const BindSkeleton& skeleton, bool keep_painted) {
  require_surface(bound);
  TriangleMesh surface;
  for (const MeshItem& mesh : bound) surface.add(mesh.mesh->positions, vertex_triangles(*mesh.mesh));
  const bool is_fine = count(surface.positions) > kMostStudiedVertices;
  const Weights weights = (is_fine ? solve_thinned : solve)(document, surface, skeleton);
  for (int first = 0; MeshItem mesh : bound) {
    MeshItem& stored = *find_by_id(document.setup.meshes, mesh.id);
    const int vertices = count(mesh.mesh->positions);
    const std::span own = std::span(weights).subspan(std::exchange(first, first + vertices), vertices);
    const auto still =
        std::ranges::count(own, count(skeleton.joints), [](const VertexWeights& each) { return each[0].joint; });
    if (still == vertices && stored.skin.empty()) continue;
    BindSkeleton used_joints = skeleton;
    if (still > 0) add_still_joint(document, used_joints);
    mesh.skin = fresh_skin(stored.skin, used_joints.joints, own, keep_painted);
    mesh.skin.inverse_binds = used_joints.inverse_binds;
    // The node that carried it is no longer needed, and must not keep its name.
    const Id carrier = std::exchange(stored, std::move(mesh)).carrier;
    if (std::ranges::count(*document.setup.nodes, carrier, &Node::parent) == 0 &&
        std::ranges::count(document.setup.meshes, carrier, &MeshItem::carrier) == 0) {
      std::erase_if(document.setup.nodes.edit(),
                    [&](const Node& node) { return node.id == carrier && node.kind == NodeKind::group; });
    }
  }
}

void bind_to_own_skeleton(Document& document, const Scene& scene, const std::vector<MeshItem>& meshes,
                          bool keep_painted) {
  const BindSkeleton skeleton = skeleton_from_joints(document, scene, meshes);
  if (skeleton.bones.empty())
    throw Error("mesh '{}' has no skeleton to bind to; fit one with 'pinion rig', or draw joints", meshes.front().name);
  std::vector<MeshItem> bound;
  bound.reserve(meshes.size());
  for (const MeshItem& mesh : meshes) bound.push_back(mesh.skin.empty() ? RestPlacement(mesh, scene).frozen() : mesh);
  store(document, bound, skeleton, keep_painted);
}

}  // namespace

void require_surface(const std::vector<MeshItem>& meshes) {
  if (meshes.empty()) throw Error("there is no mesh to rig; open a model that has polygons");
  for (const MeshItem& item : meshes) {
    validate(*item.mesh, item.name);
    const auto has_area = [&](const Triangle& triangle) {
      return length(area_normal(item.mesh->positions, triangle)) > 0;
    };
    if (std::ranges::any_of(vertex_triangles(*item.mesh), has_area)) return;
  }
  throw Error("mesh '{}' has no triangles with any area; export it again as a polygon mesh", meshes.front().name);
}

void bind_body(Document& document, const Scene& scene, const Id& body) {
  const Body feature = document.setup.features.at<Body>(body);
  if (on_imported_skeleton(feature)) return bind_meshes(document, scene, feature.meshes, true);
  std::vector<MeshItem> bound;
  for (const MeshItem& mesh : document.setup.meshes) {
    if (contains(feature.meshes, mesh.id)) bound.push_back(RestPlacement(mesh, scene).frozen());
  }
  store(document, bound, skeleton_from_guides(feature), true);
  for (const MeshItem& mesh : bound) keep_jaw_below_mouth(feature, *find_by_id(document.setup.meshes, mesh.id));
}

void bind_meshes(Document& document, const Scene& scene, std::vector<Id> meshes, bool keep_painted) {
  if (meshes.empty()) meshes = all_skins(document);
  if (meshes.empty()) require_surface({});
  for (const Body* body : document.setup.features.all<Body>()) {
    const auto is_its = [&](const Id& id) { return contains(body->meshes, id); };
    if (on_imported_skeleton(*body) || std::erase_if(meshes, is_its) == 0) continue;
    for (MeshItem& mesh : document.setup.meshes) {
      if (is_its(mesh.id) && !keep_painted) mesh.skin.painted = {};
    }
    bind_body(document, scene, body->id);
  }
  // Each skeleton is bound by itself. Meshes with no skin are props if any other has one.
  std::map<int, std::vector<MeshItem>> by_top;
  for (const MeshItem& mesh : document.setup.meshes) {
    if (!contains(meshes, mesh.id)) continue;
    int top = mesh.skin.empty() ? -1 : scene.node(mesh.skin.joints.front());
    while (top >= 0 && scene.rig().nodes[top].parent >= 0) top = scene.rig().nodes[top].parent;
    by_top[top].push_back(mesh);
  }
  if (by_top.size() > 1) by_top.erase(-1);
  for (const auto& [top, group] : by_top) bind_to_own_skeleton(document, scene, group, keep_painted);
}

std::vector<Setting> bind_settings() {
  return {
      Setting::number("bind.smoothness", "Smoothness", 1, 0.1, 4, "limb radii",
                      "How far a joint's weight spreads past its own bone"),
      Setting::number("bind.rigid_below", "Rigid pieces", 0.03, 0, 0.5, "of the model's size",
                      "Separate pieces smaller than this, such as eyes and teeth, keep their shape"),
  };
}

}  // namespace pinion
