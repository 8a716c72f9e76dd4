#include "rig/framework/bake/compaction.h"

#include "rig/framework/document/creatures.h"

namespace pinion {
namespace {

bool is_shape_in_use(const BakedScene& baked, int mesh, int target) {
  const auto shows = [&](const std::vector<float>& shares) { return shares[target] != 0; };
  const auto has_its_like = [&](const BakedScene::Mesh& other) {
    return other.is_artists && contains(other.target_names, baked.meshes[mesh].target_names[target]);
  };
  const auto plays_it = [&](const BakedScene::Clip& clip) {
    return std::ranges::any_of(clip.meshes[mesh].values, shows);
  };
  return shows(baked.meshes[mesh].target_weights) || std::ranges::any_of(baked.meshes, has_its_like) ||
         std::ranges::any_of(baked.clips, plays_it);
}

void resize_mesh(BakedScene::Mesh& mesh, float size) {
  Mesh own = mesh.deformer->mesh();
  for (Vec3& position : own.positions) position *= size;
  std::vector<Shared<Morph>> morphs = mesh.deformer->morphs();
  for (Shared<Morph>& morph : morphs) transform_morph(morph.edit(), to_matrix({.scale = Vec3(size)}));
  mesh.deformer = std::make_shared<Deformer>(std::move(own), mesh.deformer->weights(), morphs, mesh.deformer->split());
  for (Mat4& inverse_bind : mesh.inverse_binds) {
    for (int column = 0; column < 3; ++column) inverse_bind[column] /= size;
  }
}

// For each node. One that the bake added is its parent's.
std::vector<Id> creatures_of_nodes(const BakedScene& baked, const Ownership& ownership) {
  std::vector<Id> creatures;
  creatures.reserve(baked.nodes.size());
  for (const BakedScene::Node& node : baked.nodes) {
    const bool is_added = node.source.empty();
    creatures.push_back(!is_added         ? ownership.creature_of(node.source)
                        : node.parent < 0 ? Id()
                                          : creatures[node.parent]);
  }
  return creatures;
}

bool holds_still(const BakedScene::NodeTracks& tracks, const Transform& stored) {
  constexpr float kRounding = 1e-6F;  // of a length or a scale; radians
  const auto stays_at = [](const BakedScene::Track<Vec3>& track, Vec3 rest) {
    return std::ranges::all_of(track.values,
                               [&](Vec3 value) { return distance(value, rest) <= kRounding * length(rest); });
  };
  const auto is_unturned = [&](Quat turn) { return angle_between(turn, stored.rotation) <= kRounding; };
  return stays_at(tracks.translation, stored.translation) && stays_at(tracks.scale, stored.scale) &&
         std::ranges::all_of(tracks.rotation.values, is_unturned);
}

}  // namespace

void drop_bystanders_tracks(BakedScene& baked, const Document& document, std::span<const Clip> sources) {
  if (count(document.setup.creatures) < 2) return;
  const Ownership ownership(document.setup);
  const std::vector<Id> creatures = creatures_of_nodes(baked, ownership);
  for (BakedScene::Clip& clip : baked.clips) {
    const Id player = clip.source < 0 ? Id() : sources[clip.source].creature;
    const auto stands_by = [&](const Id& creature) { return !creature.empty() && creature != player; };
    std::vector<int> idle;
    bool has_motion = false;  // without which the clip needs those tracks, to keep its length
    for (int n = 0; n < count(clip.nodes) && !player.empty(); ++n) {
      const bool is_still = holds_still(clip.nodes[n], baked.nodes[n].local);
      if (is_still && stands_by(creatures[n])) idle.push_back(n);
      has_motion = has_motion || !is_still;
    }
    if (!has_motion) continue;
    for (const int n : idle) clip.nodes[n] = {};
    for (int m = 0; m < count(clip.meshes); ++m) {
      const BakedScene::Mesh& mesh = baked.meshes[m];
      const auto is_stored = [&](const std::vector<float>& shares) { return shares == mesh.target_weights; };
      if (stands_by(creatures[mesh.joints.empty() ? mesh.node : mesh.joints.front()]) &&
          std::ranges::all_of(clip.meshes[m].values, is_stored))
        clip.meshes[m] = {};
    }
  }
}

void drop_unused_shapes(BakedScene& baked) {
  for (int m = 0; m < count(baked.meshes) && !baked.clips.empty(); ++m) {
    BakedScene::Mesh& mesh = baked.meshes[m];
    std::vector<int> kept;
    for (int t = 0; t < count(mesh.target_names); ++t) {
      if (is_shape_in_use(baked, m, t)) kept.push_back(t);
    }
    if (count(kept) == count(mesh.target_names)) continue;
    std::vector<Shared<Morph>> morphs;
    morphs.reserve(kept.size());
    for (const int t : kept) morphs.emplace_back(Morph{mesh.deformer->target(t)});
    mesh.deformer =
        std::make_shared<Deformer>(mesh.deformer->mesh(), mesh.deformer->weights(), morphs, mesh.deformer->split());
    const auto pick = [&](auto& items) {
      const auto all = std::exchange(items, {});
      for (const int t : kept) items.push_back(all[t]);
    };
    pick(mesh.target_names);
    pick(mesh.target_weights);
    for (BakedScene::Clip& clip : baked.clips) std::ranges::for_each(clip.meshes[m].values, pick);
  }
}

BakedScene with_own_sizes(BakedScene baked) {
  constexpr float kSameSize = 1e-5F;
  constexpr float kLeastSize = 1e-4F;  // below it a member is still coming out of its emitter
  const std::vector<Mat4> worlds = baked.worlds();
  std::map<int, float> sizes;  // by the top of a skeleton, whose meshes must stay bound alike
  for (BakedScene::Mesh& mesh : baked.meshes) {
    if (mesh.joints.empty()) continue;
    int top = mesh.joints.front();
    while (baked.nodes[top].parent >= 0) top = baked.nodes[top].parent;
    // A skeleton whose first mesh was added in the bake is a member's.
    const float own = mesh.feature.empty()
                          ? 1
                          : std::cbrt(determinant(Mat3(worlds[mesh.joints.front()] * mesh.inverse_binds.front())));
    const float size = sizes.try_emplace(top, own).first->second;
    if (size > kLeastSize && std::abs(size - 1) > kSameSize) resize_mesh(mesh, size);
  }
  return baked;
}

}  // namespace pinion
