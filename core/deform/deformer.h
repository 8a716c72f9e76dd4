#pragma once

#include "core/deform/morph.h"
#include "core/deform/skinning_kernel.h"
#include "core/mesh/split_mesh.h"

namespace pinion {

struct DeformedMesh {
  std::vector<Vec3> positions;  // in the world, for each vertex of the split mesh
  std::vector<Vec3> normals;
};

// A mesh with its morphs and weights, prepared once and then deformed for any pose, by any number of instances.
// Targets are numbered through all the morphs. With no weights, the whole mesh follows the palette's first joint.
class Deformer {
 public:
  Deformer(Shared<Mesh> mesh, Shared<Weights> weights, std::vector<Shared<Morph>> morphs);

  // For another shape of the mesh that `like` was split from: it gets the very same vertices and triangles.
  Deformer(Shared<Mesh> mesh, Shared<Weights> weights, std::vector<Shared<Morph>> morphs, const SplitMesh& like);

  const Mesh& mesh() const { return *mesh_; }
  const SplitMesh& split() const { return split_; }
  const Shared<Weights>& weights() const { return weights_; }
  const std::vector<Shared<Morph>>& morphs() const { return morphs_; }
  int target_count() const { return count(targets_); }
  const MorphTarget& target(int index) const { return *targets_[index]; }
  const MorphTarget& target_normals(int index) const { return normal_targets_[index]; }
  const VertexWeights& weights_of(int split_vertex) const;

  void deform(const Palette& palette, std::span<const float> target_weights, DeformedMesh& result) const;
  // The plain reference, one vertex at a time: for tests, and for sampling a few points of a large mesh.
  std::pair<Vec3, Vec3> position_and_normal(int split_vertex, const Palette& palette,
                                            std::span<const float> target_weights) const;

 private:
  void lay_out();
  void lay_out_joints();
  void lay_out_targets();

  Shared<Mesh> mesh_;
  Shared<Weights> weights_;
  std::vector<Shared<Morph>> morphs_;
  SplitMesh split_;
  std::vector<const MorphTarget*> targets_;
  std::vector<MorphTarget> normal_targets_;
  SkinningBlocks blocks_;
};

}  // namespace pinion
