#include "rig/framework/bake/bake.h"

#include "core/mesh/topology.h"
#include "core/parallel.h"
#include "core/progress.h"
#include "core/schedule/evaluate.h"
#include "rig/framework/bake/bake_step.h"
#include "rig/framework/bake/compaction.h"
#include "rig/framework/bake/detail.h"
#include "rig/framework/bake/joint_budget.h"
#include "rig/framework/bake/key_limit.h"
#include "rig/framework/bake/shape_joints.h"
#include "rig/framework/bake/targets.h"
#include "rig/framework/document/names.h"
#include "rig/framework/document/unscaler.h"
#include "rig/framework/scene/playback.h"

namespace pinion {
namespace {

// Which of the rig's nodes are written, and how.
class Hierarchy {
 public:
  // Each of `authored` is written below the parent that it names.
  Hierarchy(const Scene& scene, std::span<const Node> authored, BakedScene& baked)
      : scene_(scene), baked_(baked), places_(scene.nodes.size(), -1) {
    for (const RigNode& node : scene.rig().nodes) written_parents_.push_back(node.parent);
    for (const Node& node : authored) {
      int& parent = written_parents_[scene.node(node.id)];
      if (parent >= 0 && scene.nodes[parent].kind == NodeKind::joint) parent = scene.node(node.parent);
    }
    choose();
    add_nodes();
    for (int m = 0; m < count(scene.meshes); ++m) add_mesh(m);
  }

  Transform local(int node, const Pose& pose) const {
    int source = sources_[node];
    if (source < 0) return {};
    const int parent = baked_.nodes[node].parent, stop = parent < 0 ? -1 : sources_[parent];
    if (parent_of(source) == stop) return pose.local[source];
    if (stop >= 0 && !scene_.is_below(source, stop))
      return decompose(inverse_affine(pose.world[stop]) * pose.world[source]);
    Mat4 matrix(1);
    for (; source != stop; source = parent_of(source)) matrix = to_matrix(pose.local[source]) * matrix;
    return decompose(matrix);
  }

 private:
  enum class Role { none, group, joint };

  int parent_of(int node) const { return scene_.rig().nodes[node].parent; }

  void choose() {
    const int size = count(scene_.nodes);
    roles_.assign(size, Role::none);
    std::vector<bool> in_skeleton(size);
    for (int n = 0; n < size; ++n) {
      const Node& node = scene_.nodes[n];
      in_skeleton[n] = node.kind == NodeKind::joint || (parent_of(n) >= 0 && in_skeleton[parent_of(n)]);
      if ((node.kind == NodeKind::joint && !node.end) || is_unscaler(node.id)) roles_[n] = Role::joint;
    }
    // A rigid mesh on a skeleton is skinned to one joint: importers disagree about meshes parented to bones.
    for (int m = 0; m < count(scene_.meshes); ++m) {
      for (const int n : scene_.rig().meshes[m].joints) {
        roles_[n] =
            in_skeleton[n] || !scene_.meshes[m].skin.empty() || roles_[n] == Role::joint ? Role::joint : Role::group;
      }
    }
    for (int n = size - 1; n >= 0; --n) {
      const int parent = parent_of(n);
      if (roles_[n] == Role::none && !scene_.nodes[n].carried.empty())
        roles_[n] = in_skeleton[n] ? Role::joint : Role::group;
      if (roles_[n] == Role::group && parent >= 0 && roles_[parent] == Role::none) roles_[parent] = Role::group;
    }
  }

  int written_ancestor(int node) const {
    int above = written_parents_[node];
    while (above >= 0 && roles_[above] != roles_[node]) above = written_parents_[above];
    return above;
  }

  std::vector<int> written_order() const {
    std::vector<int> order;
    std::vector<bool> listed(roles_.size());
    for (int n = 0; n < count(roles_); ++n) {
      const int first = count(order);
      for (int above = n; above >= 0 && !listed[above]; above = written_parents_[above]) {
        order.push_back(above);
        listed[above] = true;
      }
      std::reverse(order.begin() + first, order.end());
    }
    return order;
  }

  int add_node(const std::string& name, int parent, bool joint, int source) {
    baked_.nodes.push_back({names_.claim(name), parent, {}, joint});
    if (source >= 0) baked_.nodes.back().source = scene_.nodes[source].id;
    sources_.push_back(source);
    return count(sources_) - 1;
  }

  void add_nodes() {
    const int size = count(roles_);
    Groups creatures(size);
    for (int n = 0; n < size; ++n) {
      if (roles_[n] == Role::joint && written_ancestor(n) >= 0) creatures.join(n, written_ancestor(n));
    }
    for (const RigMesh& mesh : scene_.rig().meshes) {
      for (const int joint : mesh.joints) creatures.join(joint, mesh.joints.front());
    }
    std::vector<int> tops(size, 0), added_roots(size, -1);
    for (int n = 0; n < size; ++n)
      tops[creatures.leader(n)] += roles_[n] == Role::joint && written_ancestor(n) < 0 ? 1 : 0;

    for (const int n : written_order()) {
      if (roles_[n] == Role::none) continue;
      int parent = written_ancestor(n) < 0 ? -1 : places_[written_ancestor(n)];
      if (parent < 0 && tops[creatures.leader(n)] > 1) {
        int& root = added_roots[creatures.leader(n)];
        if (root < 0)
          root = add_node(find_by_name(scene_.nodes, "root") == nullptr ? "root" : "skeleton_root", -1, true, -1);
        parent = root;
      }
      const bool carries = roles_[n] == Role::joint && scene_.nodes[n].kind == NodeKind::group;
      places_[n] = add_node(scene_.nodes[n].name + (carries ? "_joint" : ""), parent, roles_[n] == Role::joint, n);
      baked_.nodes.back().feather = scene_.nodes[n].feather;
      baked_.nodes.back().carried = scene_.nodes[n].carried;
      if (scene_.nodes[n].feather && !baked_.nodes[parent].feather)
        baked_.nodes.back().carrier_inverse_bind = inverse_affine(scene_.rest_worlds[sources_[parent]]);
    }
  }

  void add_mesh(int index) {
    const MeshItem& item = scene_.meshes[index];
    const RigMesh& source = scene_.rig().meshes[index];
    if (source.deformer->split().triangles.empty()) return;
    BakedScene::Mesh mesh{.name = item.name,
                          .deformer = source.deformer,
                          .materials = item.materials,
                          .method = source.method,
                          .source = item.id,
                          .carried = item.carried};
    mesh.materials.resize(source.deformer->split().slot_count());
    const int carrier = source.joints.front();
    if (roles_[carrier] == Role::joint) {
      for (const int joint : source.joints) mesh.joints.push_back(places_[joint]);
      mesh.inverse_binds = scene_.instance.identity.inverse_binds[index];
      if (item.skin.empty()) bind_where_it_rests(item, scene_.rest_worlds[carrier], mesh);
      mesh.node = add_node(item.name, -1, false, -1);
    } else {
      const bool taken =
          std::ranges::any_of(baked_.meshes, [&](const auto& other) { return other.node == places_[carrier]; });
      mesh.node = taken ? add_node(item.name, places_[carrier], false, -1) : places_[carrier];
    }
    UniqueNames target_names;
    for (const MorphItem& morph : item.morphs) {
      for (const MorphTarget& target : *morph.targets) {
        const bool last = &target == &morph.targets->back();
        mesh.target_names.push_back(
            target_names.claim(last ? morph.name : fmt::format("{}_at_{:g}", morph.name, target.full_weight)));
      }
    }
    baked_.meshes.push_back(std::move(mesh));
    mesh_sources.push_back(index);
  }

  static void bind_where_it_rests(const MeshItem& item, const Mat4& rest_world, BakedScene::Mesh& mesh) {
    Mesh moved = *item.mesh;
    transform_mesh(moved, rest_world);
    std::vector<Shared<Morph>> morphs = mesh.deformer->morphs();
    for (Shared<Morph>& morph : morphs) transform_morph(morph.edit(), rest_world);
    mesh.deformer = std::make_shared<Deformer>(std::move(moved), Weights(), morphs);
    mesh.inverse_binds = {inverse_affine(rest_world)};
  }

  const Scene& scene_;
  BakedScene& baked_;
  std::vector<int> written_parents_;
  std::vector<Role> roles_;
  std::vector<int> places_;   // for each of the rig's nodes
  std::vector<int> sources_;  // for each written node
  UniqueNames names_;

 public:
  std::vector<int> mesh_sources;
};

std::vector<float> target_weights_of(const Scene& scene, int mesh, Pose& pose) {
  prepare_deformation({scene.rig(), scene.instance.identity, pose}, mesh);
  return pose.scratch.numbers;
}

BakedScene::Clip sample_clip(const Playback& playback, const Scene& scene, const Hierarchy& hierarchy,
                             const BakedScene& baked, std::vector<BoneShapes>& shapes) {
  const std::vector<float> times = frame_times(playback.clip().seconds, baked.frames_per_second);
  shapes.resize(times.size());
  const auto track = [&]<class Value>(const Value& value) {
    return BakedScene::Track<Value>{times, std::vector(times.size(), value)};
  };
  BakedScene::Clip clip{
      playback.clip().name, times.back(),
      std::vector(baked.nodes.size(), BakedScene::NodeTracks{track(Vec3()), track(Quat()), track(Vec3())}),
      std::vector(baked.meshes.size(), track(std::vector<float>()))};
  parallel_ranges(count(times), 4, [&](int begin, int end) {
    Pose pose;
    for (int frame = begin; frame < end; ++frame) {
      playback.pose_at(times[frame], pose);
      shapes[frame] = pose.shapes;
      for (int n = 0; n < count(clip.nodes); ++n) {
        const Transform local = hierarchy.local(n, pose);
        clip.nodes[n].translation.values[frame] = local.translation;
        clip.nodes[n].rotation.values[frame] = normalize(local.rotation);
        clip.nodes[n].scale.values[frame] = local.scale;
      }
      for (int m = 0; m < count(clip.meshes); ++m)
        clip.meshes[m].values[frame] = target_weights_of(scene, hierarchy.mesh_sources[m], pose);
    }
  });
  return clip;
}

// Kinds may share a step, which then runs once.
void run_steps(BakeStage stage, const BakeStep& step) {
  std::vector<void (*)(const BakeStep&)> done;
  for (const FeatureKind& kind : feature_kinds()) {
    if (kind.bake == nullptr || kind.bake_stage != stage || contains(done, kind.bake)) continue;
    done.push_back(kind.bake);
    kind.bake(step);
  }
}

}  // namespace

bool has_instances(const Document& document) {
  return std::ranges::any_of(document.setup.features, [&](const Feature& feature) {
    return feature.kind().bake_stage == BakeStage::instances && !contains(document.hidden, main_control_id(feature.id));
  });
}

std::vector<Clip> clips_to_export(const Document& document, const Scene& scene, const std::string& name, Notes& notes) {
  std::vector<Clip> clips = all_clips(document, scene, name.empty() ? &notes : nullptr);
  UniqueNames names;
  for (const Clip& clip : clips) names.claim(clip.name);
  for (const Shot& shot : document.film.shots) {
    if (name.empty() ? count(shot.clips) < 2 : shot.name != name || find_by_name(clips, name) != nullptr) continue;
    Clip whole = shot_clip(document, scene, shot);
    if (!name.empty()) return {whole};
    whole.name = names.claim(whole.name);
    clips.push_back(std::move(whole));
  }
  return name.empty() ? clips : std::vector{clip_named(document, scene, name)};
}

BakedScene bake(const Document& document, const Scene& scene, const BakeRequest& request, Notes& notes) {
  BakedScene baked{.frames_per_second = Settings(document.settings).number("export.fps")};
  const Hierarchy hierarchy(scene, *document.setup.nodes, baked);
  if (baked.nodes.empty()) throw Error("there is nothing to export: the scene has no mesh and no joint");
  const std::vector<Clip> clips = clips_to_export(document, scene, request.clip, notes);

  for (BakedScene::Mesh& mesh : baked.meshes)
    mesh.is_artists = find_by_id(document.setup.meshes, mesh.source) != nullptr;
  if (!request.still_at_seconds) require_room_for_keys(count(baked.nodes), clips, baked.frames_per_second);

  const bool posed_by_clip = request.still_at_seconds && !request.clip.empty();
  const Playback still(document, scene, posed_by_clip ? clips.front() : Clip());
  Pose stored = still.pose_at(request.still_at_seconds.value_or(0));
  for (int n = 0; n < count(baked.nodes); ++n) {
    baked.nodes[n].local = hierarchy.local(n, stored);
    baked.nodes[n].local.rotation = normalize(baked.nodes[n].local.rotation);
  }
  for (int m = 0; m < count(baked.meshes); ++m)
    baked.meshes[m].target_weights = target_weights_of(scene, hierarchy.mesh_sources[m], stored);
  std::vector<Playback> playbacks;
  std::vector<std::vector<BoneShapes>> shapes;
  for (const Clip& clip : request.still_at_seconds ? std::span<const Clip>() : clips) {
    report_progress(static_cast<float>(count(baked.clips)) / static_cast<float>(count(clips)));
    baked.clips.push_back(
        sample_clip(playbacks.emplace_back(document, scene, clip), scene, hierarchy, baked, shapes.emplace_back()));
    baked.clips.back().source = count(playbacks) - 1;
    baked.clips.back().loops = clip.loops;
  }
  const Settings settings(document.settings);
  const float size = creature_size(document, scene);
  const BakeStep step{
      document, scene, request, still, request.still_at_seconds.value_or(0), stored, playbacks, hierarchy.mesh_sources,
      baked,    notes};
  run_steps(BakeStage::on_skin, step);
  if (request.only.empty()) add_shape_joints(baked, scene, stored.shapes, shapes);
  // Members get their detail from their prototype.
  if (settings.number("export.detail") < 1 && !has_instances(document))
    reduce_detail(baked, settings.number("export.detail"), settings.integer("export.normal_map_size"), notes);
  if (!settings.on("export.unused_shapes") && request.clip.empty() && !request.unfinished) drop_unused_shapes(baked);
  // Whoever asks for an unfinished scene can see for itself that a budget was not met.
  if (const int joints = settings.integer("export.max_joints");
      joints > 0 && !request.still_at_seconds && (!request.unfinished || joints >= joints_without_feathers(baked)))
    fit_joint_budget(baked, joints, settings.integer("export.max_influences"), size, notes);
  run_steps(BakeStage::instances, step);
  if (request.unfinished) return baked;
  finish_for_export(baked, document, size, notes);
  drop_bystanders_tracks(baked, document, clips);
  run_steps(BakeStage::finished, step);
  if (request.still_at_seconds) return baked;
  for (int m = 0; m < count(scene.meshes); ++m) {
    if (scene.meshes[m].skin.method != SkinningMethod::dual_quaternion || scene.rig().meshes[m].mush != nullptr)
      continue;
    notes.push_back(fmt::format(
        "'{}' uses dual quaternions, which glTF and most engines show as linear skinning, up to {:.2g} m away",
        scene.meshes[m].name, dual_quaternion_error(document, scene, m)));
  }
  return baked;
}

std::vector<Setting> export_settings() {
  std::vector<std::string> targets;
  for (const Target& target : export_targets()) targets.push_back(target.name);
  return {
      Setting::choice("export.target", "Target", targets,
                      "The program that will read the file. Choosing one also sets the influences that suit it"),
      Setting::choice("export.humanoid", "Humanoid", {"none", "unity", "unreal", "godot", "mixamo"},
                      "Give a biped the joint names and the rest pose that this program's humanoids have"),
      Setting::toggle("export.rebind", "Bind in that pose", false,
                      "Bind a humanoid again in its new rest pose, for programs that take it from the skin. Shoulders "
                      "then bend a little differently"),
      Setting::choice("export.content", "Content", {"all", "added", "animation"},
                      "Everything; the skeleton with the meshes that Pinion made; or the skeleton and its clips"),
      Setting::choice("export.root_motion", "Root motion", {"as_keyed", "on_root", "in_place"},
                      "Where a clip's travel over the floor goes"),
      Setting::toggle(
          "export.stretch_on_leaves", "Stretch on leaves", false,
          "Uneven scale goes on extra leaf joints, so that nothing is sheared. Engine targets always do this"),
      Setting::toggle("export.unused_shapes", "Unused shapes", true,
                      "Keep the blendshapes of feathers and coats that no clip uses, for a game to drive"),
      Setting::number("export.key_error", "Key error", 1e-5, 1e-5, 0.01, "of the model's size",
                      "The farthest that thinning keys may move a vertex"),
      Setting::number("export.pose_error", "Pose error", 1e-3, 1e-5, 0.1, "of a member's size",
                      "For instances: the farthest that a vertex may move so that members can share poses"),
      Setting::number("export.fps", "Frame rate", 30, 1, 1000, "frames a second",
                      "The timeline's rate, and how often clips are sampled on export"),
      Setting::integer("export.max_influences", "Influences", 4, 1, kMaxInfluences, "joints a vertex",
                       "The most joints that may move one vertex, in the viewport and on export"),
      Setting::integer("export.max_joints", "Joint budget", 0, 0, 10000, "joints",
                       "For games: above 0, feathers share a few fan joints and one material, so that the file has no "
                       "more joints than this. At 0, a crowd's or swarm's member has at most 64 for its feathers"),
      Setting::number("export.detail", "Detail", 1, 0.01, 1, "of the triangles",
                      "Below 1, meshes that deform are simplified, and what is lost goes into normal maps"),
      Setting::integer("export.normal_map_size", "Normal maps", 1024, 16, 8192, "pixels", "The size of those maps"),
  };
}

float dual_quaternion_error(const Document& document, const Scene& scene, int mesh) {
  constexpr float kMomentsPerClip = 30;
  std::vector<Clip> clips = all_clips(document, scene);
  clips.push_back({.seconds = 0});
  float worst = 0;
  DeformedMesh dual, linear;
  for (const Clip& clip : clips) {
    const Playback playback(document, scene, clip);
    for (const float seconds : frame_times(clip.seconds, kMomentsPerClip / std::max(clip.seconds, 1.F))) {
      Pose pose = playback.pose_at(seconds);
      deform({scene.rig(), scene.instance.identity, pose}, mesh, dual);
      pose.scratch.palette.method = SkinningMethod::linear;
      scene.rig().meshes[mesh].deformer->deform(pose.scratch.palette, pose.scratch.numbers, linear);
      for (int v = 0; v < count(dual.positions); ++v)
        worst = std::max(worst, distance(dual.positions[v], linear.positions[v]));
    }
  }
  return worst;
}

}  // namespace pinion
