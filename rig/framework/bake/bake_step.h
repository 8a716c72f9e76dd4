#pragma once

#include "rig/framework/bake/bake.h"
#include "rig/framework/document/feature_kind.h"
#include "rig/framework/scene/playback.h"

namespace pinion {

// What a feature's `bake` is given. Tracks are not thinned until the stage `finished`.
struct BakeStep {
  const Document& document;
  const Scene& scene;
  const BakeRequest& request;
  const Playback& stored;  // with `stored_seconds`, the pose that the file is stored in
  float stored_seconds;
  const Pose& stored_pose;
  std::span<const Playback> clips;    // as in the baked scene before the stage `instances`, which may drop some
  std::span<const int> mesh_sources;  // the scene's mesh for each of the first baked ones
  BakedScene& baked;
  Notes& notes;

  bool includes(const Id& feature) const { return request.only.empty() || contains(request.only, feature); }
  // Notes who added the nodes and meshes that follow these counts.
  void claim(const Id& feature, int nodes_before, int meshes_before) const {
    for (BakedScene::Node& node : std::span(baked.nodes).subspan(nodes_before)) node.feature = feature;
    for (BakedScene::Mesh& mesh : std::span(baked.meshes).subspan(meshes_before)) mesh.feature = feature;
  }
};

}  // namespace pinion
