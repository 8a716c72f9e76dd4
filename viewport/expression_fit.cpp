#include "viewport/expression_fit.h"

namespace pinion {

void ExpressionFit::apply(const Variants& variants, const Member& member, int mesh, std::span<const float> shares,
                          std::span<Vec3> positions) {
  if (variants.traits.empty() || std::ranges::count(shares, 0.F) == count(shares)) return;
  const Deformer& base = *variants.prototype->baked.meshes[mesh].deformer;
  std::vector<Vec3> offsets(base.mesh().positions.size(), Vec3(0));
  fitted_.resize(shares.size());
  for (int t = 0; t < count(shares); ++t) {
    if (shares[t] == 0) continue;
    const MorphTarget& plain = base.target(t);
    if (fitted_[t].empty()) fitted_[t] = fitted_target(variants, member, mesh, plain).offsets;
    for (int i = 0; i < count(plain.vertices); ++i)
      offsets[plain.vertices[i]] += (fitted_[t][i] - plain.offsets[i]) * shares[t];
  }
  const std::vector<int>& sources = variants.levels[mesh].front().deformer->split().source_vertices;
  for (int v = 0; v < count(positions); ++v) positions[v] += offsets[sources[v]];
}

}  // namespace pinion
