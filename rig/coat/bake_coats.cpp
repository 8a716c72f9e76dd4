#include "rig/coat/bake_coats.h"

#include "core/deform/delta_mush.h"
#include "core/parallel.h"
#include "core/progress.h"
#include "core/schedule/evaluate.h"
#include "core/schedule/schedule.h"
#include "rig/coat/coat_mesh.h"
#include "rig/coat/dial_shapes.h"
#include "rig/common/skin/helper_joints.h"
#include "rig/framework/bake/key_limit.h"
#include "rig/framework/document/names.h"

namespace pinion {
namespace {

constexpr int kMostJoints = 65'000;

class PatchBaker {
 public:
  PatchBaker(const BakeStep& source, BakedScene& baked, UniqueNames& names, const Coat& coat, const Coat::Patch& patch,
             int first)
      : source_(source),
        scene_(source.scene),
        baked_(baked),
        names_(names),
        coat_(coat),
        patch_(patch),
        first_(first),
        mesh_(scene_.mesh(patch.skin)),
        skin_index_(index_of(source.mesh_sources, mesh_)),
        skin_(baked.meshes[skin_index_]),
        skin_steps_(schedule_for_mesh(scene_.rig(), mesh_)) {
    moments_.push_back({-1, 0, &source.stored, source.stored_seconds});
    for (int clip = 0; clip < count(baked.clips); ++clip) {
      for (int frame = 0; const float seconds : baked.clips[clip].nodes[0].rotation.times)
        moments_.push_back({clip, frame++, &source.clips[clip], seconds});
    }
  }

  void add_with_joints(std::span<const int> chosen) {
    if (chosen.empty()) return;
    if (count(chosen) * coat_.links > kMostJoints)
      throw Error("'{}' would need {} joints, and a file holds {}; set coat.export=automatic", coat_.name,
                  count(chosen) * coat_.links, kMostJoints);
    const std::vector<Placement> rest = placed(moments_.front()).second;
    const CoatMesh all = coat_mesh(coat_, patch_, chosen, rest);
    const int root = skin_.joints.empty() ? add_node(coat_.name + "_root", -1, true) : -1;
    BakedScene::Mesh mesh{.materials = all.materials};
    Weights weights;
    for (const int f : chosen) {
      for (const Vec3 position : coat_.pieces[patch_.feathers[f].piece].deformer->mesh().positions) {
        for (Influence& each : weights.emplace_back(link_weights(position.z, coat_.links)))
          each.joint += count(mesh.joints);
      }
      for (int link = 0; link < coat_.links; ++link) {
        const int parent = link > 0 ? mesh.joints.back() : root >= 0 ? root : skin_.joints[carrier(f)];
        mesh.joints.push_back(add_node(
            fmt::format("{}_{}_{}", coat_.name, Coat::role(patch_.feathers[f].number), link + 1), parent, true));
        const Transform straight{
            rest[f].position +
                rest[f].rotation * kZ * (rest[f].size.z * static_cast<float>(link) / static_cast<float>(coat_.links)),
            rest[f].rotation};
        mesh.inverse_binds.push_back(inverse_affine(to_matrix(straight)));
      }
    }
    each_moment([&](int m) {
      const auto [pose, now] = placed(moments_[m]);
      for (int joint = 0; const int f : chosen) {
        const Mat4 world = to_matrix({now[f].position, now[f].rotation, Vec3(now[f].size.z / rest[f].size.z)});
        store(moments_[m], mesh.joints[joint++], local_in(root >= 0 ? Mat4(1) : carrier_world(f, pose), world));
        for (int link = 1; link < coat_.links; ++link)
          store(moments_[m], mesh.joints[joint++], link_in_parent(now[f].bend, rest[f].size.z, coat_.links));
      }
    });
    mesh.deformer = std::make_shared<Deformer>(all.mesh, std::move(weights), std::vector<Shared<Morph>>());
    add_mesh(std::move(mesh), -1);
  }

  void add_with_weights(std::span<const int> chosen, int most_helpers) {
    if (chosen.empty()) return;
    const MeshItem& item = scene_.meshes[mesh_];
    const std::vector<Placement> rest = placed_as_modelled(coat_, patch_, item, item.mesh->positions, {});
    const CoatMesh all = coat_mesh(coat_, patch_, chosen, rest);
    BakedScene::Mesh mesh{.materials = all.materials,
                          .joints = skin_.joints,
                          .method = skin_.method,
                          .target_names = skin_.target_names,
                          .target_weights = skin_.target_weights};
    if (!mesh.joints.empty()) mesh.inverse_binds = scene_.instance.identity.inverse_binds[mesh_];
    Weights weights;
    if (!item.skin.empty()) {
      const Weights fitted = fit_weights(chosen, rest, most_helpers, mesh);
      for (int i = 0; i < count(chosen); ++i) weights.resize(all.starts[i + 1], fitted[i]);
    }

    std::vector<Shared<Morph>> morphs;
    const auto add_morph = [&](std::span<const Vec3> positions, const CoatDials& dials) {
      morphs.emplace_back(Morph{target_between(
          all.mesh.positions,
          coat_positions(coat_, patch_, chosen, placed_as_modelled(coat_, patch_, item, positions, dials)))});
    };
    for (const MorphItem& morph : item.morphs) {
      for (const MorphTarget& target : *morph.targets) {
        std::vector<Vec3> positions = item.mesh->positions;
        for (int i = 0; i < count(target.vertices); ++i) positions[target.vertices[i]] += target.offsets[i];
        add_morph(positions, {});
      }
    }
    std::vector<CoatDials> dials(moments_.size());
    each_moment([&](int m) { dials[m] = dials_of(coat_, scene_, skin_pose(moments_[m])); });
    const std::vector<DialShape> shapes = dial_shapes(dials);
    for (const DialShape& shape : shapes) {
      add_morph(item.mesh->positions, shape.dials);
      mesh.target_names.push_back(contains(mesh.target_names, shape.name) ? "coat_" + shape.name : shape.name);
      mesh.target_weights.push_back(shape.weight(dials.front()));
    }
    for (const std::string& name : first_ == 0 ? dials_left_out(dials) : std::vector<std::string>())
      source_.notes.push_back(
          fmt::format("'{}' goes by weights, which leave out its {}; coat.export=joints keeps all", coat_.name, name));
    mesh.deformer = std::make_shared<Deformer>(all.mesh, std::move(weights), morphs);
    add_mesh(std::move(mesh), skin_.joints.empty() ? skin_.node : -1);
    for (int m = 1; m < count(moments_); ++m) {
      BakedScene::Clip& clip = baked_.clips[moments_[m].clip];
      std::vector<float> fractions = clip.meshes[skin_index_].values[moments_[m].frame];
      for (const DialShape& shape : shapes) fractions.push_back(shape.weight(dials[m]));
      clip.meshes.back().values[moments_[m].frame] = std::move(fractions);
    }
  }

 private:
  // A frame of a clip, or the pose that the file is stored in.
  struct Moment {
    int clip;  // -1 for that pose
    int frame;
    const Playback* playback;
    float seconds;
  };

  // Wing feathers take most of a bird's time, and are left unposed.
  Pose skin_pose(const Moment& moment) const {
    Pose pose;
    moment.playback->pose_at(moment.seconds, skin_steps_, pose);
    return pose;
  }

  void each_moment(const std::function<void(int)>& work) const {
    constexpr int kBetweenReports = 64;
    for (int first = 0; first < count(moments_); first += kBetweenReports) {
      report_progress(static_cast<float>(first) / static_cast<float>(count(moments_)));
      parallel_each(std::min(kBetweenReports, count(moments_) - first), 2, [&](int m) { work(first + m); });
    }
  }

  void store(const Moment& moment, int node, const Transform& local) const {
    if (moment.clip < 0) {
      baked_.nodes[node].local = local;
      return;
    }
    BakedScene::NodeTracks& tracks = baked_.clips[moment.clip].nodes[node];
    tracks.translation.values[moment.frame] = local.translation;
    tracks.rotation.values[moment.frame] = local.rotation;
    tracks.scale.values[moment.frame] = local.scale;
  }

  // Among the skin's joints.
  int carrier(int feather) const { return patch_.frames.carriers(feather)[0].joint; }
  const Mat4& carrier_world(int feather, const Pose& pose) const {
    return pose.world[scene_.rig().meshes[mesh_].joints[carrier(feather)]];
  }

  static Transform local_in(const Mat4& parent, const Mat4& world) {
    Transform local = decompose(inverse_affine(parent) * world);
    local.rotation = normalize(local.rotation);
    return local;
  }

  std::pair<Pose, std::vector<Placement>> placed(const Moment& moment) const {
    Pose pose = moment.playback->pose_at(moment.seconds);
    std::vector<Placement> all;
    const std::vector<DeformedMesh> meshes = deform_all(scene_, pose);
    place_coat(coat_, scene_, *moment.playback, moment.seconds, pose, meshes, all);
    std::vector own(all.begin() + first_, all.begin() + first_ + count(patch_.feathers));
    return {std::move(pose), std::move(own)};
  }

  // As the skeleton alone moves them, since blendshapes move the feathers by their own offsets.
  std::vector<AnchorMotion> anchor_motions(Pose& pose, std::span<const int> feathers) const {
    prepare_deformation({scene_.rig(), scene_.instance.identity, pose}, mesh_);
    std::ranges::fill(pose.scratch.numbers, 0.F);
    DeformedMesh skin;
    const RigMesh& own = scene_.rig().meshes[mesh_];
    if (own.mush != nullptr) {
      own.mush->deform(*own.deformer, pose.scratch.palette, pose.scratch.numbers, skin);
    } else {
      own.deformer->deform(pose.scratch.palette, pose.scratch.numbers, skin);
    }
    const float scale = scale_of(pose.scratch.palette.matrices);
    AnchorFrames::State state;
    patch_.frames.prepare(skin.positions, pose.scratch.palette, scale, state);
    std::vector<AnchorMotion> motions;
    for (const int f : feathers) {
      const Transform moved = patch_.frames.follow(f, skin.positions, state, coat_.by_axis);
      motions.push_back({moved.translation, moved.rotation, scale});
    }
    return motions;
  }

  float scale_of(std::span<const Mat4> joints) const { return length(Vec3(joints[patch_.top_joint][0])); }

  CarriedPoints examples_for(std::span<const int> chosen, std::span<const Placement> rest,
                             const std::vector<std::vector<Mat4>>& poses) const {
    CarriedPoints carried{
        .model_size = scale_of(poses.front()) * bounds_of(scene_.meshes[mesh_].mesh->positions).diagonal(),
        .influences = Settings(source_.document.settings).integer("export.max_influences")};
    for (const int f : chosen) {
      carried.points.push_back({rest[f].position, rest[f].rotation, {}});
      std::ranges::copy(patch_.frames.carriers(f), carried.points.back().skin.begin());
    }
    const std::vector<int> examples = example_poses(poses, patch_.top_joint, count(chosen));
    carried.examples.resize(examples.size());
    parallel_each(count(examples), 1, [&](int e) {
      Pose pose = skin_pose(moments_[examples[e]]);
      carried.examples[e] = {poses[examples[e]], anchor_motions(pose, chosen)};
    });
    return carried;
  }

  // Each follows a feather's anchor. `poses` gain what they do to the mesh.
  void add_helpers(std::span<const int> feathers, std::span<const Placement> rest, BakedScene::Mesh& mesh,
                   std::vector<std::vector<Mat4>>& poses) {
    if (feathers.empty()) return;
    const int first = count(mesh.joints);
    const auto bind_of = [&](int f) { return to_matrix({rest[f].position, rest[f].rotation}); };
    for (const int f : feathers) {
      mesh.joints.push_back(add_node(fmt::format("{}_helper_{}", coat_.name, Coat::role(patch_.feathers[f].number)),
                                     skin_.joints[carrier(f)], true));
      mesh.inverse_binds.push_back(inverse_affine(bind_of(f)));
    }
    each_moment([&](int m) {
      Pose pose = skin_pose(moments_[m]);
      const std::vector<AnchorMotion> motions = anchor_motions(pose, feathers);
      for (int h = 0; h < count(feathers); ++h) {
        const int f = feathers[h];
        const Transform local = local_in(carrier_world(f, pose), motions[h].matrix(rest[f].position) * bind_of(f));
        store(moments_[m], mesh.joints[first + h], local);
        poses[m].push_back(carrier_world(f, pose) * to_matrix(local) * mesh.inverse_binds[first + h]);
      }
    });
  }

  // For each of the chosen feathers. Any helpers join the mesh's joints.
  Weights fit_weights(std::span<const int> chosen, std::span<const Placement> rest, int most_helpers,
                      BakedScene::Mesh& mesh) {
    std::vector<std::vector<Mat4>> poses(moments_.size());
    each_moment([&](int m) {
      Pose pose = skin_pose(moments_[m]);
      prepare_deformation({scene_.rig(), scene_.instance.identity, pose}, mesh_);
      poses[m] = pose.scratch.palette.matrices;
    });
    const bool keeps_size = coat_.export_as == Coat::Export::automatic;
    HelperFit fit = fit_helper_joints(examples_for(chosen, rest, poses), most_helpers, keeps_size);
    for (int& helper : fit.helpers) helper = chosen[helper];
    add_helpers(fit.helpers, rest, mesh, poses);

    // The examples were only some of the frames.
    std::vector<float> worst(chosen.size());
    parallel_each(count(chosen), 16, [&](int i) {
      const auto off = [&](const std::vector<Mat4>& pose) {
        return resizing(fit.weights[i], pose, rest[chosen[i]].rotation, scale_of(pose));
      };
      for (int step = 0;; ++step) {
        worst[i] = off(poses[best_index(count(poses), [&](int p) { return off(poses[p]); })]);
        if (!keeps_size || worst[i] <= kMostResizing || step == kMostStiffenings || fit.weights[i][1].weight == 0)
          break;
        fit.weights[i] = stiffened(fit.weights[i]);
      }
    });
    std::ranges::sort(worst, std::greater());
    if (worst[0] > (keeps_size ? kMostResizing : 0.005F))
      source_.notes.push_back(
          fmt::format("by weights, feathers of '{}' shrink or stretch by up to {:.0f}% in these clips, and one in "
                      "twenty by {:.0f}% or more",
                      coat_.name, 100 * worst[0], 100 * worst[worst.size() / 20]));
    return std::move(fit.weights);
  }

  int add_node(const std::string& name, int parent, bool joint) {
    baked_.nodes.push_back({names_.claim(name), parent, {}, joint});
    for (BakedScene::Clip& clip : baked_.clips) {
      const std::vector<float> times = clip.nodes[0].rotation.times;
      clip.nodes.push_back({{times, std::vector(times.size(), Vec3(0))},
                            {times, std::vector(times.size(), Quat(1, 0, 0, 0))},
                            {times, std::vector(times.size(), Vec3(1))}});
    }
    return count(baked_.nodes) - 1;
  }

  void add_mesh(BakedScene::Mesh mesh, int parent) {
    mesh.node = add_node(coat_.name, parent, false);
    mesh.name = baked_.nodes.back().name;
    baked_.meshes.push_back(std::move(mesh));
    for (BakedScene::Clip& clip : baked_.clips)
      clip.meshes.push_back(
          {clip.nodes[0].rotation.times, std::vector<std::vector<float>>(clip.nodes[0].rotation.times.size())});
  }

  const BakeStep& source_;
  const Scene& scene_;
  BakedScene& baked_;
  UniqueNames& names_;
  const Coat& coat_;
  const Coat::Patch& patch_;
  int first_;  // among the coat's feathers
  int mesh_;
  int skin_index_;
  BakedScene::Mesh skin_;
  std::vector<Step> skin_steps_;
  std::vector<Moment> moments_;  // the stored pose first
};

// How many joints a coat may add within `export.max_joints`. Wings get half of what the skeleton leaves.
int joints_to_spare(const BakeStep& step) {
  const int budget = Settings(step.document.settings).integer("export.max_joints");
  if (budget == 0 || step.request.still_at_seconds) return kMostJoints;
  const auto& nodes = step.baked.nodes;
  const auto feathers = std::ranges::count(nodes, true, &BakedScene::Node::feather);
  const auto spare = budget - (std::ranges::count(nodes, true, &BakedScene::Node::joint) - feathers);
  return std::max(static_cast<int>(feathers > 0 ? spare / 2 : spare), 0);
}

void bake_coat(const BakeStep& step, UniqueNames& names, const Coat& coat) {
  const bool is_automatic = coat.export_as == Coat::Export::automatic;
  const int spare = joints_to_spare(step);
  // A still pose is exact only by joints.
  const bool is_still = step.clips.empty() && !step.stored.clip().name.empty();
  const bool by_joints = (coat.has_a_joint_each() && (!is_automatic || coat.size() * coat.links < spare)) ||
                         (is_still && coat.size() * coat.links < kMostJoints);
  if (by_joints) {
    std::vector<Clip> clips;
    for (const Playback& playback : step.clips) clips.push_back(playback.clip());
    require_room_for_keys(count(step.baked.nodes) + coat.size() * coat.links, clips, step.baked.frames_per_second,
                          "set coat.export=automatic");
  }
  const int for_posed = count(coat.controls) * coat.links;
  const bool keeps_posed = is_automatic && for_posed <= std::min(spare, Coat::kMostWithAJointEach);
  const int helpers = is_automatic ? std::min(coat.most_helpers, spare - (keeps_posed ? for_posed : 0)) : 0;
  for (int first = 0; const Coat::Patch& patch : coat.patches) {
    std::vector<int> jointed;
    std::vector<int> weighted;
    for (int f = 0; f < count(patch.feathers); ++f)
      (by_joints || (keeps_posed && coat.controls.contains(patch.feathers[f].number)) ? jointed : weighted)
          .push_back(f);
    PatchBaker baker(step, step.baked, names, coat, patch, first);
    baker.add_with_weights(weighted, helpers * count(patch.feathers) / coat.size());
    baker.add_with_joints(jointed);
    first += count(patch.feathers);
  }
}

}  // namespace

void bake_coats(const BakeStep& step) {
  BakedScene& baked = step.baked;
  UniqueNames names;
  for (const BakedScene::Node& node : baked.nodes) names.claim(node.name);
  for (const auto& coat : step.scene.products.all<Coat>()) {
    if (!step.includes(coat->id)) continue;
    const int nodes_before = count(baked.nodes);
    const int meshes_before = count(baked.meshes);
    bake_coat(step, names, *coat);
    step.claim(coat->id, nodes_before, meshes_before);
  }
}

}  // namespace pinion
