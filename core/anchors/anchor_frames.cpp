#include "core/anchors/anchor_frames.h"

#include "core/anchors/best_turn.h"
#include "core/mesh/topology.h"
#include "core/parallel.h"

namespace pinion {
namespace {

constexpr int kPatches = 48, kPatchVertices = 32, kMostPatchCandidates = 1500;

// From `rest` (of unit length) to `now`, in full up to 60°, and back to nothing as `now` collapses or turns over.
Quat trusted_lean(Vec3 rest, Vec3 now) {
  const float along = dot(rest, now);
  return {length(now) + along + 4 * square(std::max(0.5F - along, 0.F)), cross(rest, now)};
}

}  // namespace

void AnchorFrames::make_patches(std::span<const Vec3> positions) {
  // Farthest first, so that both the patches' middles and their vertices are spread evenly.
  std::vector<int> spread{0};
  std::vector<float> gaps(positions.size(), kInfinity);
  const int stride = 1 + count(positions) / (4 * kMostPatchCandidates);
  while (count(spread) < std::min(kPatches * kPatchVertices / 4, count(positions))) {
    int farthest = 0;
    for (int v = 0; v < count(positions); v += stride) {
      gaps[v] = std::min(gaps[v], length_squared(positions[v] - positions[spread.back()]));
      if (gaps[v] > gaps[farthest]) farthest = v;
    }
    spread.push_back(farthest);
  }
  for (const int seed : std::span(spread).first(std::min(kPatches, count(spread)))) {
    Patch& patch = patches_.emplace_back(Patch{spread, {}, Vec3(0)});
    std::ranges::sort(patch.vertices, {}, [&](int v) { return length_squared(positions[v] - positions[seed]); });
    patch.vertices.resize(std::min(kPatchVertices, count(spread)));
    for (const int v : patch.vertices) patch.middle += positions[v] / static_cast<float>(count(patch.vertices));
    for (const int v : patch.vertices) patch.offsets.push_back(positions[v] - patch.middle);
  }
}

VertexWeights AnchorFrames::patch_weights(Vec3 place) const {
  WeightSum sum;
  for (int p = 0; p < count(patches_); ++p)
    sum.add(p, 1 / (1e-3F + square(length_squared(place - patches_[p].middle) /
                                   (length_squared(patches_[p].offsets.back()) + 1e-20F))));
  return sum.take(4, true);
}

Vec3 AnchorFrames::fan_normal(int fan, std::span<const Vec3> positions) const {
  Vec3 sum(0);
  for (int t = fan_starts_[fan]; t < fan_starts_[fan + 1]; ++t) sum += area_normal(positions, fan_triangles_[t]);
  return sum;
}

AnchorFrames::AnchorFrames(const TriangleMesh& rest, const Weights& weights, std::span<const Bone> axes,
                           std::span<const SurfacePoint> points)
    : anchors_(points.size()) {
  if (weights.empty()) make_patches(rest.positions);
  const std::vector<int> welded = weld(rest.positions, rest.triangles).vertex;
  std::vector<int> fan_of(rest.positions.size(), -1);
  std::vector<std::vector<Triangle>> fans;
  for (int a = 0; a < count(points); ++a) {
    anchors_[a].corners = rest.triangles[points[a].triangle];
    for (int k = 0; k < 3; ++k) {
      int& fan = fan_of[welded[anchors_[a].corners[k]]];
      if (fan < 0) {
        fan = count(fans);
        fans.emplace_back();
      }
      anchors_[a].fans[k] = fan;
    }
  }
  for (const Triangle& triangle : rest.triangles) {
    for (const int v : triangle) {
      if (fan_of[welded[v]] >= 0) fans[fan_of[welded[v]]].push_back(triangle);
    }
  }
  for (const std::vector<Triangle>& fan : fans) {
    append(fan_triangles_, fan);
    fan_starts_.push_back(count(fan_triangles_));
  }

  parallel_each(count(points), 256, [&](int a) {
    thread_local WeightSum sum;
    Anchor& anchor = anchors_[a];
    anchor.barycentric = points[a].barycentric;
    const Vec3 place = points[a].interpolate(rest.positions, rest.triangles),
               face = area_normal(rest.positions, anchor.corners);
    Vec3 normal(0);
    for (int k = 0; k < 3; ++k) {
      // At the rim of a membrane the two sides' normals cancel, and say nothing.
      const Vec3 fan = fan_normal(anchor.fans[k], rest.positions);
      anchor.normal_shares[k] =
          dot(unit_or(fan, Vec3(0)), face) > 0.3F * length(face) ? anchor.barycentric[k] / length(fan) : 0;
      normal += fan * anchor.normal_shares[k];
      if (!weights.empty()) sum.add(weights[anchor.corners[k]], anchor.barycentric[k]);
    }
    anchor.normal_shares /= std::max(length(normal), 0.05F);
    anchor.normal = unit_or(normal, unit_or(face, kY));
    std::copy_n((weights.empty() ? patch_weights(place) : sum.take(4)).begin(), 4, anchor.carriers.begin());

    anchor.axis_carrier = anchor.carriers[0].joint;
    anchor.axis_point = weights.empty() ? patches_[anchor.axis_carrier].middle : place;
    for (float nearest = kInfinity; const Bone& bone : axes) {
      const Vec3 point = nearest_on_segment(place, bone.start, bone.end);
      if (distance(point, place) < nearest) {
        nearest = distance(point, place);
        anchor.axis_point = point;
        anchor.axis_carrier = bone.joint;
      }
    }
    anchor.from_axis = place - anchor.axis_point;
  });
}

void AnchorFrames::prepare(std::span<const Vec3> positions, const Palette& palette, float scale, State& state) const {
  state.turns.clear();
  state.carriers.clear();
  for (const Patch& patch : patches_) {
    Vec3 middle(0);
    Mat3 moments(0);
    for (const int v : patch.vertices) middle += positions[v] / static_cast<float>(count(patch.vertices));
    for (int i = 0; i < count(patch.vertices); ++i)
      moments += outerProduct(positions[patch.vertices[i]] - middle, patch.offsets[i]);
    const Quat turn = state.turns.emplace_back(best_turn(moments));
    state.carriers.push_back(to_matrix({middle - turn * patch.middle * scale, turn, Vec3(scale)}));
  }
  if (patches_.empty()) {
    state.carriers = palette.matrices;
    std::ranges::transform(palette.matrices, std::back_inserter(state.turns), rotation_of);
  }
  state.normals.resize(fan_starts_.size() - 1);
  const float per_area = 1 / std::max(square(scale), 1e-20F);
  parallel_each(count(state.normals), 512,
                [&](int fan) { state.normals[fan] = fan_normal(fan, positions) * per_area; });
}

Transform AnchorFrames::follow(int index, std::span<const Vec3> positions, const State& state, float by_axis) const {
  const Anchor& anchor = anchors_[index];
  Vec3 place(0), normal(0);
  for (int k = 0; k < 3; ++k) {
    place += positions[anchor.corners[k]] * anchor.barycentric[k];
    normal += state.normals[anchor.fans[k]] * anchor.normal_shares[k];
  }
  const Quat heaviest = state.turns[anchor.carriers[0].joint];
  Quat turn(0, 0, 0, 0);
  for (const auto& [joint, weight] : anchor.carriers)
    turn += state.turns[joint] * std::copysign(weight, dot(state.turns[joint], heaviest));
  turn = normalize(turn);
  Quat lean = trusted_lean(anchor.normal, conjugate(turn) * normal);
  if (by_axis > 0) {
    const Mat4& carrier = state.carriers[anchor.axis_carrier];
    const Vec3 line = (place - transform_point(carrier, anchor.axis_point)) /
                      std::max(length(transform_vector(carrier, anchor.from_axis)), 1e-20F);
    lean = normalize(lean) * (1 - by_axis) +
           normalize(trusted_lean(unit_or(anchor.from_axis, Vec3(0)), conjugate(turn) * line)) * by_axis;
  }
  return {place, turn * normalize(lean)};
}

}  // namespace pinion
