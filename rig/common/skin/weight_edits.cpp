#include "rig/common/skin/weight_edits.h"

#include "core/binding/transfer.h"
#include "core/mesh/topology.h"
#include "rig/common/skin/weight_mirror.h"
#include "rig/framework/authoring/rigging_edits.h"
#include "rig/framework/authoring/skeleton_edits.h"
#include "rig/framework/document/names.h"
#include "rig/framework/scene/rest_shape.h"

namespace pinion {
namespace {

Plane mirror_plane_for(const Document& document, const Id& mesh) {
  for (const Feature& feature : document.setup.features) {
    if (contains(feature.meshes, mesh) && feature.symmetry()) return *feature.symmetry();
  }
  return {};
}

// Opens one mesh's weights for changing. Coincident vertices change together, so that seams stay shut.
class SkinEditor {
 public:
  SkinEditor(Document& document, const Scene& scene, const Id& mesh)
      : scene_(scene), item_(authored_mesh(document, scene, mesh)), plane_(mirror_plane_for(document, mesh)) {
    if (item_.skin.empty()) throw Error("mesh '{}' is not bound yet", item_.name);
    // A stroke is many dabs on one mesh, so its topology is kept from the last.
    thread_local Shared<Mesh> last_mesh;
    thread_local std::shared_ptr<const Topology> last;
    if (!last_mesh.same(item_.mesh)) {
      last = std::make_shared<Topology>(*item_.mesh);
      last_mesh = item_.mesh;
    }
    topology_ = last;
    before_ = item_.skin.weights;
  }

  int point_count() const { return topology_->neighbours.size(); }
  int point_of(int vertex) const { return topology_->welded.vertex[vertex]; }
  int vertex_of(int point) const { return topology_->copies.of(point).front() - point_count(); }
  std::span<const int> neighbours(int point) const { return topology_->neighbours.of(point); }
  const VertexWeights& weights(int point) const { return (*before_)[vertex_of(point)]; }
  Vec3 position(int point) const { return topology_->welded.mesh.positions[point]; }
  const Plane& plane() const { return plane_; }

  int joint(const Id& id) {
    Skin& skin = item_.skin;
    if (!contains(skin.joints, id)) {
      const Mat4 rest = scene_.rest_worlds[node_index(scene_, id)];
      skin.joints.push_back(id);
      if (!skin.inverse_binds.empty()) skin.inverse_binds.push_back(inverse_affine(rest));
    }
    return index_of(skin.joints, id);
  }

  std::vector<int> twins() const {
    std::vector<Bone> bones;
    const std::vector<Id>& joints = item_.skin.joints;
    bones.reserve(joints.size());
    for (int j = 0; j < count(joints); ++j) {
      const Vec3 place = origin_of(rest_world_of(scene_, joints[j]));
      bones.push_back({j, place, place});
    }
    std::vector<int> result = twin_joints(bones, count(joints), plane_);
    for (int j = 0; j < count(joints); ++j) {
      const Node* named = find_by_name(scene_.nodes, mirrored_name(scene_.name_of(joints[j])));
      if (named != nullptr && named->id != joints[j] && contains(joints, named->id))
        result[j] = index_of(joints, named->id);
    }
    return result;
  }

  // The point's mirror image, or -1.
  int twin_point(int point) const {
    const std::optional<SurfaceHit> hit =
        topology_->query.nearest(plane_.mirror(position(point)), 0.01F * scene_.size());
    if (!hit) return -1;
    return topology_->welded.mesh
        .triangles[hit->point.triangle][best_index(3, [&](int k) { return hit->point.barycentric[k]; })];
  }

  // The locked joints keep what they had, and the others share the rest as `wanted` does.
  void set(int point, const VertexWeights& wanted) {
    const auto locked = [&](int index) { return contains(item_.skin.locked, item_.skin.joints[index]); };
    float room = 1, asked = 0;
    for (const auto& [index, weight] : used(weights(point))) {
      if (locked(index)) {
        sum_.add(index, weight);
        room -= weight;
      }
    }
    for (const auto& [index, weight] : used(wanted)) asked += locked(index) ? 0 : weight;
    for (const auto& [index, weight] : used(wanted))
      sum_.add(index, locked(index) || room < 1e-6F ? 0 : weight * room / asked);
    const VertexWeights result = sum_.take();
    if (asked == 0 || result == weights(point)) return;
    item_.skin.painted.edit().resize(item_.mesh->positions.size());
    for (const int copy : topology_->copies.of(point)) {
      item_.skin.weights.edit()[copy - point_count()] = result;
      item_.skin.painted.edit()[copy - point_count()] = 1;
    }
  }

  void brush(int point, int index, const Brush& style, float amount) {
    const VertexWeights& old = weights(point);
    if (style.mode == Brush::Mode::smooth) {
      sum_.add(old, 1 - amount + 1e-6F);
      for (const int other : neighbours(point))
        sum_.add(weights(other), amount / static_cast<float>(count(neighbours(point))));
    } else {
      const float had = weight_of(old, index),
                  gets = saturate(style.mode == Brush::Mode::add ? had + amount * style.value
                                                                 : mix(had, style.value, amount));
      sum_.add(index, gets);
      for (const auto& [other, weight] : used(old))
        sum_.add(other, other == index ? 0 : weight * (1 - gets) / (1 - had));
      // Weight taken from a joint that had it all goes to the joint's parent.
      const int parent = index_of(item_.skin.joints, scene_.nodes[scene_.node(item_.skin.joints[index])].parent);
      if (count(used(old)) == 1 && had > 0) sum_.add(parent < 0 ? index : parent, 1 - gets);
    }
    set(point, sum_.take());
  }

 private:
  struct Topology {
    Welded welded;
    Adjacency neighbours;
    Adjacency copies;  // each point is linked to its vertices, which are numbered after the points
    SurfaceQuery query;

    explicit Topology(const Mesh& mesh)
        : welded(weld(mesh.positions, vertex_triangles(mesh))),
          neighbours(count(welded.mesh.positions), welded.mesh.triangles),
          query(welded.mesh) {
      std::vector<std::array<int, 2>> links(welded.vertex.size());
      for (int v = 0; v < count(links); ++v) links[v] = {welded.vertex[v], neighbours.size() + v};
      copies = Adjacency(neighbours.size() + count(links), links);
    }
  };

  const Scene& scene_;
  MeshItem& item_;
  Plane plane_;
  std::shared_ptr<const Topology> topology_;
  Shared<Weights> before_;
  WeightSum sum_;
};

Weights weights_by_position(const Mesh& mesh, const std::vector<MeshItem>& saved, std::vector<Id>& names) {
  TriangleMesh surface;
  Weights all;
  for (const MeshItem& source : saved) {
    surface.add(source.mesh->positions, vertex_triangles(*source.mesh));
    std::vector<int> numbers;
    for (const Id& name : source.skin.joints) {
      if (!contains(names, name)) names.push_back(name);
      numbers.push_back(index_of(names, name));
    }
    for (VertexWeights weights : *source.skin.weights) {
      for (Influence& each : weights) each.joint = numbers[each.joint];
      all.push_back(weights);
    }
  }
  if (surface.triangles.empty()) throw Error("the saved weights have no surface to match by position");
  return transferred_weights(surface, all, {mesh.positions, vertex_triangles(mesh)});
}

void load_into(MeshItem& item, const Scene& scene, const std::vector<MeshItem>& saved, Notes& notes) {
  MeshItem loaded = RestPlacement(item, scene).frozen();
  const MeshItem* same = nullptr;
  for (const MeshItem& source : saved) {
    const bool alike = source.mesh->corner_vertices == item.mesh->corner_vertices &&
                       source.mesh->positions.size() == item.mesh->positions.size();
    if (alike && (same == nullptr || source.name == item.name)) same = &source;
  }
  std::vector<Id> names = same != nullptr ? same->skin.joints : std::vector<Id>();
  Weights weights = same != nullptr ? *same->skin.weights : weights_by_position(*loaded.mesh, saved, names);
  if (same == nullptr) notes.push_back(fmt::format("the weights of '{}' were matched by position", item.name));

  std::vector<int> places;
  for (const std::string& name : names) {
    const Node* joint = find_by_name(scene.nodes, name);
    if (joint != nullptr && !contains(loaded.skin.joints, joint->id)) loaded.skin.joints.push_back(joint->id);
    places.push_back(joint == nullptr ? -1 : index_of(loaded.skin.joints, joint->id));
  }
  WeightSum sum;
  for (VertexWeights& vertex : weights) {
    for (const auto& [joint, weight] : used(vertex)) {
      if (places[joint] < 0)
        throw Error("the weights for '{}' use the joint '{}', which this scene does not have", item.name, names[joint]);
      sum.add(places[joint], weight);
    }
    vertex = sum.take();
  }
  loaded.skin.painted = std::vector<std::uint8_t>(weights.size(), 1);
  loaded.skin.weights = std::move(weights);
  item = std::move(loaded);
}

}  // namespace

void paint_weights(Document& document, const Scene& scene, const Id& mesh, const Brush& brush,
                   const DeformedMesh& posed, int triangle, Vec3 place) {
  SkinEditor skin(document, scene, mesh);
  const int joint = skin.joint(brush.joint);
  const SplitMesh& split = scene.rig().meshes[scene.mesh(mesh)].deformer->split();
  const auto falloff = [&](int point) {
    return smoothstep(1.F, 0.3F, distance(posed.positions[skin.vertex_of(point)], place) / brush.radius);
  };
  std::map<int, float> amounts;
  std::vector<int> front;
  for (const int corner : split.triangles[triangle]) front.push_back(skin.point_of(split.source_vertices[corner]));
  while (!front.empty()) {
    const int point = front.back();
    front.pop_back();
    if (falloff(point) > 0 && amounts.emplace(point, brush.strength * falloff(point)).second)
      append(front, skin.neighbours(point));
  }
  const int twin_joint = brush.symmetric ? skin.twins()[joint] : -1;
  for (const auto& [point, amount] : amounts) {
    skin.brush(point, joint, brush, amount);
    const int twin = twin_joint < 0 ? -1 : skin.twin_point(point);
    if (twin >= 0 && (!amounts.contains(twin) || amounts[twin] < amount)) skin.brush(twin, twin_joint, brush, amount);
  }
}

void flood_weights(Document& document, const Scene& scene, const Id& mesh, const Brush& brush) {
  SkinEditor skin(document, scene, mesh);
  const int joint = skin.joint(brush.joint);
  for (int point = 0; point < skin.point_count(); ++point)
    skin.brush(point, joint, brush, brush.mode == Brush::Mode::smooth ? 0.5F : 1);
}

void set_weight(Document& document, const Scene& scene, const Id& mesh, int vertex, const Id& joint, float weight) {
  SkinEditor skin(document, scene, mesh);
  skin.brush(skin.point_of(vertex), skin.joint(joint), {.mode = Brush::Mode::replace, .value = weight}, 1);
}

void lock_joint(Document& document, const Scene& scene, const Id& mesh, const Id& joint, bool locked) {
  std::vector<Id>& joints = authored_mesh(document, scene, mesh).skin.locked;
  std::erase(joints, joint);
  if (locked) joints.push_back(joint);
}

void mirror_weights(Document& document, const Scene& scene, const Id& mesh, Side from) {
  SkinEditor skin(document, scene, mesh);
  const std::vector<int> twins = skin.twins();
  WeightSum sum;
  for (int point = 0; point < skin.point_count(); ++point) {
    const int source =
        skin.plane().height(skin.position(point)) * sign_of(from) < -1e-5F * scene.size() ? skin.twin_point(point) : -1;
    if (source < 0) continue;
    for (const auto& [joint, weight] : used(skin.weights(source)))
      sum.add(twins[joint] < 0 ? joint : twins[joint], weight);
    skin.set(point, sum.take());
  }
}

void prune_weights(Document& document, const Scene& scene, const Id& mesh, float below) {
  SkinEditor skin(document, scene, mesh);
  for (int point = 0; point < skin.point_count(); ++point) {
    VertexWeights kept = skin.weights(point);
    const auto small =
        std::find_if(kept.begin() + 1, kept.end(), [&](const Influence& each) { return each.weight < below; });
    if (small == kept.end() || small->weight == 0) continue;
    std::fill(small, kept.end(), Influence());
    skin.set(point, kept);
  }
}

std::vector<MeshItem> weights_by_name(const Document& document, const Scene& scene, const std::vector<Id>& meshes) {
  std::vector<MeshItem> saved;
  for (const MeshItem& item : document.setup.meshes) {
    if (item.skin.empty() || (!meshes.empty() && !contains(meshes, item.id))) continue;
    const MeshItem at_rest = RestPlacement(item, scene).frozen();
    MeshItem& entry = saved.emplace_back(
        MeshItem{.name = item.name,
                 .mesh = Mesh{at_rest.mesh->positions, item.mesh->polygon_starts, item.mesh->corner_vertices},
                 .skin = {.weights = item.skin.weights}});
    for (const Id& joint : item.skin.joints) entry.skin.joints.push_back(scene.name_of(joint));
  }
  if (saved.empty()) throw Error("there is no bound mesh to take weights from");
  return saved;
}

void load_weights(Document& document, const Scene& scene, const std::vector<MeshItem>& saved,
                  const std::vector<Id>& meshes, Notes& notes) {
  if (saved.empty() || std::ranges::any_of(saved, [](const MeshItem& item) { return item.skin.empty(); }))
    throw Error("the file holds no weights");
  const bool any_bound =
      std::ranges::any_of(document.setup.meshes, [](const MeshItem& item) { return !item.skin.empty(); });
  for (MeshItem& item : document.setup.meshes) {
    if (meshes.empty() ? !item.skin.empty() || !any_bound : contains(meshes, item.id))
      load_into(item, scene, saved, notes);
  }
}

void transfer_weights(Document& document, const Scene& scene, const Id& from, const Id& to) {
  Notes ignored;
  load_into(authored_mesh(document, scene, to), scene, weights_by_name(document, scene, {from}), ignored);
  for (Feature& feature : document.setup.features) {
    if (contains(feature.meshes, from) && !contains(feature.meshes, to)) feature.meshes.push_back(to);
  }
}

}  // namespace pinion
