#include "rig/cloth/surroundings.h"

#include "core/schedule/evaluate.h"
#include "rig/framework/scene/playback.h"

namespace pinion {
namespace {

// Other cloths, the bases of swarms and crowds, and creatures that walk on this one are not in its way.
bool is_obstacle(const Document& document, const Id& mesh, const Id& sheet) {
  return std::ranges::none_of(document.setup.features, [&](const Feature& feature) {
    const Feature* body = document.setup.features.find(feature.input);
    const bool is_aside = dynamic_cast<const Cloth*>(&feature) != nullptr ||
                          feature.kind().bake_stage == BakeStage::instances || contains(feature.scenery(), sheet);
    return is_aside && contains((body != nullptr ? *body : feature).meshes, mesh);
  });
}

// A box for each joint, around the vertices that it moves most, in the joint's own axes.
TriangleMesh stand_in_boxes(const Deformer& deformer, std::span<const Mat4> inverse_binds,
                            std::span<const Mat4> palette) {
  constexpr std::array<Triangle, 12> kFaces{{{0, 2, 3},
                                             {0, 3, 1},
                                             {4, 5, 7},
                                             {4, 7, 6},
                                             {0, 1, 5},
                                             {0, 5, 4},
                                             {2, 6, 7},
                                             {2, 7, 3},
                                             {0, 4, 6},
                                             {0, 6, 2},
                                             {1, 3, 7},
                                             {1, 7, 5}}};
  const SplitMesh& split = deformer.split();
  std::vector<Box> boxes(palette.size());
  for (const Triangle& triangle : split.triangles) {
    const int joint = deformer.weights_of(triangle[0])[0].joint;
    for (const int v : triangle) boxes[joint].add(transform_point(inverse_binds[joint], split.positions[v]));
  }
  TriangleMesh all;
  for (int j = 0; j < count(boxes); ++j) {
    if (boxes[j].empty()) continue;
    const Mat4 to_world = palette[j] * inverse_affine(inverse_binds[j]);
    std::array<Vec3, 8> corners{};
    for (int c = 0; c < 8; ++c)
      corners[c] = transform_point(to_world, mix(boxes[j].low, boxes[j].high, Vec3(c & 1, c >> 1 & 1, c >> 2)));
    all.add(corners, kFaces);
  }
  return all;
}

}  // namespace

Surroundings::Surroundings(const Cloth& cloth, const Simulation& simulation, const Clip& clip)
    : scene_(simulation.scene), stand_ins_(Settings(cloth.settings).choice("cloth.collide") == "stand_ins") {
  const Document& document = simulation.document;

  const Id& sheet = cloth.meshes.front();
  indices_ = {scene_.mesh(sheet)};
  for (int m = 0; m < count(scene_.meshes) && Settings(cloth.settings).choice("cloth.collide") != "nothing"; ++m) {
    const Id& id = scene_.meshes[m].id;
    const bool is_chosen = cloth.colliders.empty()
                               ? find_by_id(document.setup.meshes, id) != nullptr && is_obstacle(document, id, sheet)
                               : contains(cloth.colliders, id);
    if (is_chosen && id != sheet && scene_.meshes[m].mesh->polygon_count() > 0) indices_.push_back(m);
  }
  inputs_.frames_per_second = Settings(document.settings).number("export.fps");
  inputs_.frames = std::max(static_cast<int>(std::ceil(clip.seconds * inputs_.frames_per_second - 0.01F)), 1) + 1;
  inputs_.palettes_and_weights.resize(indices_.size());
  for (const int m : indices_) inputs_.meshes.push_back(scene_.meshes[m]);
  const Playback playback(document, scene_, clip);
  Pose pose;
  for (int frame = 0; frame < (clip.name.empty() ? 1 : inputs_.frames); ++frame) {
    playback.pose_at(static_cast<float>(frame) / inputs_.frames_per_second, pose);
    for (int i = 0; i < count(indices_); ++i) {
      prepare_deformation({scene_.rig(), scene_.instance.identity, pose}, indices_[i]);
      inputs_.palettes_and_weights[i].emplace_back(pose.scratch.palette.matrices, pose.scratch.numbers);
    }
  }
  for (auto& frames : inputs_.palettes_and_weights) {
    if (std::ranges::count(frames, frames.front()) == count(frames)) frames.resize(1);
  }
  laid_.resize(indices_.size());
}

std::vector<Mat4> Surroundings::sheet_matrices(int frame) const {
  const Deformer& deformer = *scene_.rig().meshes[sheet()].deformer;
  const Palette palette{.matrices = inputs_.palettes_and_weights[0][own_frame(0, frame)].first};
  std::vector<Mat4> matrices(deformer.mesh().positions.size());
  for (int v = 0; v < count(matrices); ++v) matrices[v] = skinning_matrix(palette, deformer.weights_of(v));
  return matrices;
}

std::vector<Vec3> Surroundings::sheet_at(int frame) const {
  std::vector<Vec3> places = inputs_.meshes[0].mesh->positions;
  const std::vector<Mat4> matrices = sheet_matrices(frame);
  for (int v = 0; v < count(places); ++v) places[v] = transform_point(matrices[v], places[v]);
  return places;
}

TriangleMesh Surroundings::surface_at(int mesh, int frame) const {
  const Deformer& deformer = *scene_.rig().meshes[indices_[mesh]].deformer;
  const auto& [matrices, fractions] = inputs_.palettes_and_weights[mesh][frame];
  if (stand_ins_) return stand_in_boxes(deformer, scene_.instance.identity.inverse_binds[indices_[mesh]], matrices);
  DeformedMesh deformed;
  deformer.deform({.matrices = matrices}, fractions, deformed);
  return {std::move(deformed.positions), deformer.split().triangles};
}

std::vector<Collider> Surroundings::colliders_between(int from, int to) {
  std::vector<Collider> colliders;
  for (int mesh = 1; mesh < count(laid_); ++mesh) {
    Laid& laid = laid_[mesh];
    const int start = own_frame(mesh, from), end = own_frame(mesh, to);
    if (std::exchange(laid.frame, start) != start) laid.surface.emplace(surface_at(mesh, start));
    laid.travel = start == end ? std::vector<Vec3>() : surface_at(mesh, end).positions;
    for (int v = 0; v < count(laid.travel); ++v) laid.travel[v] -= laid.surface->mesh().positions[v];
    colliders.push_back({&*laid.surface, laid.travel});
  }
  return colliders;
}

}  // namespace pinion
