#include "core/deform/morph.h"

#include "core/mesh/surface_query.h"

namespace pinion {

void target_weights(const Morph& morph, float weight, std::span<float> shares) {
  std::ranges::fill(shares, 0.F);
  // The unsculpted mesh is one more stop on the way, at weight 0.
  const int base =
      static_cast<int>(std::ranges::count_if(morph, [](const MorphTarget& t) { return t.full_weight < 0; }));
  const auto target_at = [&](int stop) { return stop == base ? -1 : stop - (stop > base ? 1 : 0); };
  const auto weight_at = [&](int stop) { return stop == base ? 0 : morph[target_at(stop)].full_weight; };
  int stop = 0;
  while (stop + 1 < count(morph) && weight > weight_at(stop + 1)) ++stop;
  const float share = (weight - weight_at(stop)) / std::max(weight_at(stop + 1) - weight_at(stop), 1e-6F);
  if (stop != base) shares[target_at(stop)] = 1 - share;
  if (stop + 1 != base) shares[target_at(stop + 1)] = share;
}

MorphTarget target_between(std::span<const Vec3> base, std::span<const Vec3> sculpted) {
  MorphTarget target;
  for (int v = 0; v < count(base); ++v) {
    if (sculpted[v] == base[v]) continue;
    target.vertices.push_back(v);
    target.offsets.push_back(sculpted[v] - base[v]);
  }
  return target;
}

void refit_morphs(std::span<Morph> morphs, const Mesh& old, std::span<const Vec3> positions) {
  const SurfaceQuery surface({old.positions, vertex_triangles(old)});
  std::vector<std::optional<SurfaceHit>> nearest(positions.size());
  std::ranges::transform(positions, nearest.begin(), [&](Vec3 position) { return surface.nearest(position); });
  for (Morph& morph : morphs) {
    for (MorphTarget& target : morph) {
      std::vector<Vec3> offsets(old.positions.size(), Vec3(0));
      for (int i = 0; i < count(target.vertices); ++i) offsets[target.vertices[i]] = target.offsets[i];
      target = {target.full_weight};
      for (int v = 0; const std::optional<SurfaceHit>& hit : nearest) {
        const Vec3 offset = hit ? hit->point.interpolate(offsets, surface.mesh().triangles) : Vec3(0);
        if (offset != Vec3(0)) {
          target.vertices.push_back(v);
          target.offsets.push_back(offset);
        }
        ++v;
      }
    }
  }
}

void transform_morph(Morph& morph, const Mat4& matrix) {
  for (MorphTarget& target : morph) {
    for (Vec3& offset : target.offsets) offset = transform_vector(matrix, offset);
  }
}

MorphTarget normal_offsets(std::span<const Vec3> positions, std::span<const Triangle> triangles,
                           std::span<const Vec3> smooth, const MorphTarget& target) {
  std::vector<Vec3> moved(positions.begin(), positions.end());
  for (int i = 0; i < count(target.vertices); ++i) moved[target.vertices[i]] += target.offsets[i];
  return target_between(smooth, smooth_normals(moved, triangles));
}

}  // namespace pinion
