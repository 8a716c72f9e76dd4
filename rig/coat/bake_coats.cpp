#include "rig/coat/bake_coats.h"

#include "core/parallel.h"
#include "core/progress.h"
#include "core/schedule/evaluate.h"
#include "rig/coat/coat.h"
#include "rig/framework/bake/blend_fit.h"
#include "rig/framework/document/names.h"

namespace pinion {
namespace {

constexpr int kMostJoints = 65'000, kFittedPoses = 10;

// A patch's feathers as one mesh.
struct Merged {
  Mesh mesh;
  std::vector<Material> materials;
  std::vector<int> starts;  // each feather's first vertex, and the end of the last
};

Merged merged(const Coat& coat, const Coat::Patch& patch, std::span<const Placement> placed) {
  Merged all;
  // The brightest colour goes in the material, for programs that do not show vertex colours.
  Vec3 tint(1e-3F);
  for (const Placement& each : placed) tint = glm::max(tint, each.colour);
  for (int f = 0; f < count(placed); ++f) {
    const Coat::Piece& piece = coat.pieces[patch.feathers[f].piece];
    Mesh mesh = piece.deformer->mesh();
    mesh.corner_normals.clear();
    mesh.corner_second_uvs.clear();
    mesh.corner_uvs.resize(mesh.corner_vertices.size(), Vec2(0));
    mesh.corner_colours.resize(mesh.corner_vertices.size(), Vec4(1));
    for (Vec4& colour : mesh.corner_colours) colour *= Vec4(placed[f].colour / tint, 1);
    mesh.polygon_slots.resize(mesh.polygon_count());
    for (int& slot : mesh.polygon_slots) {
      const Material material = slot < count(piece.materials) ? piece.materials[slot] : Material();
      if (!contains(all.materials, material)) all.materials.push_back(material);
      slot = index_of(all.materials, material);
    }
    transform_mesh(mesh, to_matrix({placed[f].position, placed[f].rotation, placed[f].size}));
    all.starts.push_back(count(all.mesh.positions));
    append_mesh(all.mesh, mesh);
  }
  all.starts.push_back(count(all.mesh.positions));
  for (Material& material : all.materials) material.colour *= Vec4(tint, 1);
  return all;
}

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
        skin_(baked.meshes[skin_index_]) {}

  void add_with_joints() {
    if (count(patch_.feathers) * coat_.links > kMostJoints)
      throw Error("'{}' would need {} joints, and a file holds {}; set coat.export=weights", coat_.name,
                  count(patch_.feathers) * coat_.links, kMostJoints);
    const std::vector<Placement> rest = placed(source_.stored, source_.stored_seconds).second;
    const Merged all = merged(coat_, patch_, rest);
    const int root = skin_.joints.empty() ? add_node(coat_.name + "_root", -1, true) : -1,
              first_node = count(baked_.nodes);
    BakedScene::Mesh mesh{.materials = all.materials};
    Weights weights;
    for (int f = 0; f < count(rest); ++f) {
      for (const Vec3 position : coat_.pieces[patch_.feathers[f].piece].deformer->mesh().positions) {
        for (Influence& each : weights.emplace_back(link_weights(position.z, coat_.links)))
          each.joint += count(mesh.joints);
      }
      for (int link = 0; link < coat_.links; ++link) {
        const int parent = link > 0    ? mesh.joints.back()
                           : root >= 0 ? root
                                       : skin_.joints[patch_.frames.carriers(f)[0].joint];
        mesh.joints.push_back(add_node(
            fmt::format("{}_{}_{}", coat_.name, Coat::role(patch_.feathers[f].number), link + 1), parent, true));
        const Transform straight{
            rest[f].position +
                rest[f].rotation * kZ * (rest[f].size.z * static_cast<float>(link) / static_cast<float>(coat_.links)),
            rest[f].rotation};
        mesh.inverse_binds.push_back(inverse_affine(to_matrix(straight)));
      }
    }
    const auto pose_links = [&](const Playback& playback, float seconds,
                                const std::function<void(int, const Transform&)>& store) {
      const auto [pose, now] = placed(playback, seconds);
      for (int f = 0; f < count(now); ++f) {
        const Mat4 parent =
            root >= 0 ? Mat4(1) : pose.world[scene_.rig().meshes[mesh_].joints[patch_.frames.carriers(f)[0].joint]];
        Transform local = decompose(inverse_affine(parent) * to_matrix({now[f].position, now[f].rotation,
                                                                        Vec3(now[f].size.z / rest[f].size.z)}));
        local.rotation = normalize(local.rotation);
        for (int link = 0; link < coat_.links; ++link)
          store(first_node + f * coat_.links + link,
                link == 0 ? local : link_in_parent(now[f].bend, rest[f].size.z, coat_.links));
      }
    };
    pose_links(source_.stored, source_.stored_seconds,
               [&](int node, const Transform& local) { baked_.nodes[node].local = local; });
    each_frame([&](int clip, int frame, float seconds) {
      pose_links(source_.clips[clip], seconds, [&](int node, const Transform& local) {
        BakedScene::NodeTracks& tracks = baked_.clips[clip].nodes[node];
        tracks.translation.values[frame] = local.translation;
        tracks.rotation.values[frame] = local.rotation;
        tracks.scale.values[frame] = local.scale;
      });
    });
    mesh.deformer = std::make_shared<Deformer>(all.mesh, std::move(weights), std::vector<Shared<Morph>>());
    add_mesh(std::move(mesh), -1);
  }

  void add_with_weights(Notes& notes) {
    const MeshItem& item = scene_.meshes[mesh_];
    const std::vector<Placement> rest = placed_as_modelled(coat_, patch_, item, item.mesh->positions, {});
    const Merged all = merged(coat_, patch_, rest);
    std::vector<Shared<Morph>> morphs;
    const auto add_morph = [&](std::span<const Vec3> positions, const CoatDials& dials) {
      morphs.emplace_back(Morph{target_between(
          all.mesh.positions,
          merged(coat_, patch_, placed_as_modelled(coat_, patch_, item, positions, dials)).mesh.positions)});
    };
    for (const MorphItem& morph : item.morphs) {
      for (const MorphTarget& target : *morph.targets) {
        std::vector<Vec3> positions = item.mesh->positions;
        for (int i = 0; i < count(target.vertices); ++i) positions[target.vertices[i]] += target.offsets[i];
        add_morph(positions, {});
      }
    }
    add_morph(item.mesh->positions, {.raise = 1});

    Weights weights;
    if (!item.skin.empty()) {
      const Weights fitted = fitted_weights(rest, notes);
      for (int f = 0; f < count(rest); ++f) weights.resize(all.starts[f + 1], fitted[f]);
    }
    BakedScene::Mesh mesh{.deformer = std::make_shared<Deformer>(all.mesh, std::move(weights), morphs),
                          .materials = all.materials,
                          .joints = skin_.joints,
                          .method = skin_.method,
                          .target_names = skin_.target_names,
                          .target_weights = skin_.target_weights};
    if (!mesh.joints.empty()) mesh.inverse_binds = scene_.instance.identity.inverse_binds[mesh_];
    const int raise = scene_.channel({coat_.control(), "raise"});
    mesh.target_names.emplace_back(contains(mesh.target_names, "raise") ? "coat_raise" : "raise");
    mesh.target_weights.push_back(source_.stored.pose_at(source_.stored_seconds).channels[raise]);
    add_mesh(std::move(mesh), skin_.joints.empty() ? skin_.node : -1);
    each_frame([&](int clip, int frame, float seconds) {
      std::vector<float>& fractions = baked_.clips[clip].meshes.back().values[frame] =
          baked_.clips[clip].meshes[skin_index_].values[frame];
      fractions.push_back(source_.clips[clip].pose_at(seconds).channels[raise]);
    });
  }

 private:
  std::pair<Pose, std::vector<Placement>> placed(const Playback& playback, float seconds) const {
    Pose pose = playback.pose_at(seconds);
    std::vector<Placement> all;
    const std::vector<DeformedMesh> meshes = deform_all(scene_, pose);
    place_coat(coat_, scene_, playback, seconds, pose, meshes, all);
    std::vector own(all.begin() + first_, all.begin() + first_ + count(patch_.feathers));
    return {std::move(pose), std::move(own)};
  }

  void each_frame(const std::function<void(int, int, float)>& work) const {
    for (int clip = 0; clip < count(baked_.clips); ++clip) {
      report_progress(static_cast<float>(clip) / static_cast<float>(count(baked_.clips)));
      const std::vector<float>& times = baked_.clips[clip].nodes[0].rotation.times;
      parallel_each(count(times), 2, [&](int frame) { work(clip, frame, times[frame]); });
    }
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

  // The skin's weights at each root, adjusted so that the root stays closer to its place in the clips that there are.
  Weights fitted_weights(std::span<const Placement> rest, Notes& notes) const {
    struct Sampled {
      Palette palette;
      std::vector<Placement> placed;
    };
    std::vector<Sampled> samples;
    for (const Playback& playback : source_.clips) {
      for (int i = 0; i < std::max(2, std::min(kFittedPoses, 100 / count(source_.clips))); ++i) {
        auto [pose, now] = placed(playback, playback.clip().seconds * glm::fract(0.618F * static_cast<float>(i)));
        // Blendshapes move the feathers by their own offsets, so poses that use them say nothing of the weights.
        prepare_deformation({scene_.rig(), scene_.instance.identity, pose}, mesh_);
        if (std::ranges::count(pose.scratch.numbers, 0.F) == count(pose.scratch.numbers))
          samples.push_back({pose.scratch.palette, std::move(now)});
      }
    }
    Weights weights(rest.size());
    std::vector<float> shortest(rest.size(), 1);
    parallel_each(count(rest), 16, [&](int f) {
      std::vector<int> joints;
      for (const auto& [joint, weight] : patch_.frames.carriers(f)) {
        if (weight > 0 && count(joints) < Settings(source_.document.settings).integer("export.max_influences"))
          joints.push_back(joint);
      }
      // A slight pull towards the skin's own weights settles what the clips leave open.
      const double pull = square(0.1F * rest[f].size.z) * (1 + 0.02 * count(samples));
      SharedErrors errors{};
      for (int a = 0; a < count(joints); ++a) {
        for (int b = 0; b < count(joints); ++b) {
          errors[a][b] =
              pull * ((a == b ? 1.0 : 0.0) - patch_.frames.carriers(f)[a].weight - patch_.frames.carriers(f)[b].weight);
          for (const auto& [palette, now] : samples) {
            errors[a][b] += dot(transform_point(palette.matrices[joints[a]], rest[f].position) - now[f].position,
                                transform_point(palette.matrices[joints[b]], rest[f].position) - now[f].position);
          }
        }
      }
      weights[f] = least_error_blend(errors, joints).first;
      for (const auto& [palette, now] : samples)
        shortest[f] = std::min(shortest[f],
                               length(transform_vector(skinning_matrix(palette, weights[f]), rest[f].rotation * kZ)) *
                                   rest[f].size.z / now[f].size.z);
    });
    std::ranges::sort(shortest);
    if (shortest[0] < 0.995F)
      notes.push_back(fmt::format(
          "by weights, feathers of '{}' shrink by up to {:.0f}% in these clips, and one in twenty by {:.0f}% or more",
          coat_.name, 100 - 100 * shortest[0], 100 - 100 * shortest[shortest.size() / 20]));
    return weights;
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
};

}  // namespace

void bake_coats(const BakeStep& step) {
  BakedScene& baked = step.baked;
  UniqueNames names;
  for (const BakedScene::Node& node : baked.nodes) names.claim(node.name);
  for (const auto& coat : step.scene.products.all<Coat>()) {
    if (!step.includes(coat->id)) continue;
    const int nodes_before = count(baked.nodes);
    const int meshes_before = count(baked.meshes);
    // A still pose is exact only by joints.
    const bool is_still = step.clips.empty() && !step.stored.clip().name.empty();
    const bool by_joints = coat->exports_joints || (is_still && coat->size() * coat->links < kMostJoints);
    for (int first = 0; const Coat::Patch& patch : coat->patches) {
      PatchBaker baker(step, baked, names, *coat, patch, first);
      by_joints ? baker.add_with_joints() : baker.add_with_weights(step.notes);
      first += count(patch.feathers);
    }
    step.claim(coat->id, nodes_before, meshes_before);
  }
}

}  // namespace pinion
