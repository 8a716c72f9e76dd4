#pragma once

#include "core/mesh/mesh.h"

namespace pinion {

// The vertices that one sculpted shape moves, in rising order.
struct MorphTarget {
  float full_weight = 1;  // the morph's weight at which this shape shows whole
  std::vector<int> vertices;
  std::vector<Vec3> offsets;
  bool operator==(const MorphTarget&) const = default;
};

// A blendshape: its targets in rising order of `full_weight`, all but the last being in-betweens.
using Morph = std::vector<MorphTarget>;

// How much of each target shows at `weight`. Outside the targets' range the nearest span is carried on.
void target_weights(const Morph& morph, float weight, std::span<float> shares);

MorphTarget target_between(std::span<const Vec3> base, std::span<const Vec3> sculpted);

// For a mesh of other vertices or another order: each takes the offset of the nearest point on `old`.
void refit_morphs(std::span<Morph> morphs, const Mesh& old, std::span<const Vec3> positions);
void transform_morph(Morph& morph, const Mat4& matrix);

// How the smooth normals change under the target: the same vertices as it moves, and their neighbours.
MorphTarget normal_offsets(std::span<const Vec3> positions, std::span<const Triangle> triangles,
                           std::span<const Vec3> smooth, const MorphTarget& target);

}  // namespace pinion
