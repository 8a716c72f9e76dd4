#include "core/deform/skinning_kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/deform/skinning_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace pinion::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, SkinningBlocks::kWidth>;
using Floats = hn::Vec<Tag>;

struct Triple {
  Floats x, y, z;
};
struct Quad {
  Triple v;
  Floats w;
};

HWY_INLINE Floats all(float value) { return hn::Set(Tag(), value); }
HWY_INLINE Triple zeros() { return {all(0), all(0), all(0)}; }
HWY_INLINE Triple spread(const Vec4& value) { return {all(value.x), all(value.y), all(value.z)}; }
HWY_INLINE Quad spread(const Quat& value) { return {{all(value.x), all(value.y), all(value.z)}, all(value.w)}; }
HWY_INLINE Floats load(const SkinningBlocks::Lanes& lanes, int lane) { return hn::Load(Tag(), &lanes.values[lane]); }
HWY_INLINE Floats load(const std::int16_t* steps) {
  return hn::ConvertTo(
      Tag(), hn::PromoteTo(hn::Rebind<std::int32_t, Tag>(), hn::Load(hn::Rebind<std::int16_t, Tag>(), steps)));
}
HWY_INLINE Triple load(const SkinningBlocks::Vertices& vertices, int first, int lane) {
  return {load(vertices[first], lane), load(vertices[first + 1], lane), load(vertices[first + 2], lane)};
}

// a × scale + b
HWY_INLINE Triple add_scaled(const Triple& a, Floats scale, const Triple& b) {
  return {hn::MulAdd(a.x, scale, b.x), hn::MulAdd(a.y, scale, b.y), hn::MulAdd(a.z, scale, b.z)};
}
HWY_INLINE Quad add_scaled(const Quad& a, Floats scale, const Quad& b) {
  return {add_scaled(a.v, scale, b.v), hn::MulAdd(a.w, scale, b.w)};
}
HWY_INLINE Floats dot(const Triple& a, const Triple& b) {
  return hn::MulAdd(a.x, b.x, hn::MulAdd(a.y, b.y, hn::Mul(a.z, b.z)));
}
HWY_INLINE Floats dot(const Quad& a, const Quad& b) { return hn::MulAdd(a.w, b.w, dot(a.v, b.v)); }
HWY_INLINE Triple cross(const Triple& a, const Triple& b) {
  return {hn::MulSub(a.y, b.z, hn::Mul(a.z, b.y)), hn::MulSub(a.z, b.x, hn::Mul(a.x, b.z)),
          hn::MulSub(a.x, b.y, hn::Mul(a.y, b.x))};
}

struct Slice {
  const SkinningBlocks& blocks;
  int block;
  int lane;
  int first() const { return blocks.joint_starts[block]; }
  int last() const { return blocks.joint_starts[block + 1]; }
};

// `part` is 0 for positions and 1 for normals.
HWY_INLINE Triple morphed(const Slice& slice, int part, const float* target_weights) {
  const SkinningBlocks& blocks = slice.blocks;
  Triple sum = load(blocks.rest[slice.block], 3 * part, slice.lane);
  for (int i = blocks.target_starts[2 * slice.block + part]; i < blocks.target_starts[2 * slice.block + part + 1];
       ++i) {
    const float share = target_weights[blocks.targets[i].index];
    if (share == 0) continue;
    const auto& steps = blocks.offsets[i].steps;
    sum = add_scaled({load(&steps[0][slice.lane]), load(&steps[1][slice.lane]), load(&steps[2][slice.lane])},
                     all(share * blocks.targets[i].step), sum);
  }
  return sum;
}

template <bool kStretchOnly>
HWY_INLINE void blend_matrices(const Slice& slice, const Palette& palette, Triple& position, Triple& normal) {
  Triple x = zeros(), y = zeros(), z = zeros(), origin = zeros();
  for (int i = slice.first(); i < slice.last(); ++i) {
    const int joint = slice.blocks.joints[i];
    const Mat4& matrix = kStretchOnly ? palette.duals[joint].stretch : palette.matrices[joint];
    const Floats weight = load(slice.blocks.weights[i], slice.lane);
    x = add_scaled(spread(matrix[0]), weight, x);
    y = add_scaled(spread(matrix[1]), weight, y);
    z = add_scaled(spread(matrix[2]), weight, z);
    origin = add_scaled(spread(matrix[3]), weight, origin);
  }
  position = add_scaled(x, position.x, add_scaled(y, position.y, add_scaled(z, position.z, origin)));
  normal = add_scaled(x, normal.x, add_scaled(y, normal.y, add_scaled(z, normal.z, zeros())));
}

HWY_INLINE void blend_duals(const Slice& slice, const Palette& palette, Triple& position, Triple& normal) {
  Quad pivot{zeros(), all(0)}, real = pivot, dual = pivot;
  Floats heaviest = all(0);
  for (int i = slice.first(); i < slice.last(); ++i) {
    const Floats weight = load(slice.blocks.weights[i], slice.lane);
    const auto wins = hn::Gt(weight, heaviest);
    const Quad turn = spread(palette.duals[slice.blocks.joints[i]].real);
    pivot = {{hn::IfThenElse(wins, turn.v.x, pivot.v.x), hn::IfThenElse(wins, turn.v.y, pivot.v.y),
              hn::IfThenElse(wins, turn.v.z, pivot.v.z)},
             hn::IfThenElse(wins, turn.w, pivot.w)};
    heaviest = hn::Max(heaviest, weight);
  }
  for (int i = slice.first(); i < slice.last(); ++i) {
    const DualJoint& joint = palette.duals[slice.blocks.joints[i]];
    const Quad turn = spread(joint.real);
    const Floats weight = hn::CopySignToAbs(load(slice.blocks.weights[i], slice.lane), dot(turn, pivot));
    real = add_scaled(turn, weight, real);
    dual = add_scaled(spread(joint.dual), weight, dual);
  }
  const Floats twice = hn::Div(all(2), hn::Max(dot(real, real), all(1e-30F)));
  const Triple shift = add_scaled(dual.v, real.w, add_scaled(real.v, hn::Neg(dual.w), cross(real.v, dual.v)));
  position = add_scaled(cross(real.v, add_scaled(position, real.w, cross(real.v, position))), twice,
                        add_scaled(shift, twice, position));
  normal = add_scaled(cross(real.v, add_scaled(normal, real.w, cross(real.v, normal))), twice, normal);
}

HWY_INLINE void store(const Triple& value, Vec3* output, int room) {
  if (room >= static_cast<int>(hn::Lanes(Tag()))) {
    hn::StoreInterleaved3(value.x, value.y, value.z, Tag(), reinterpret_cast<float*>(output));
    return;
  }
  std::array<Vec3, SkinningBlocks::kWidth> tail;
  hn::StoreInterleaved3(value.x, value.y, value.z, Tag(), reinterpret_cast<float*>(tail.data()));
  std::copy_n(tail.begin(), room, output);
}

}  // namespace

void skin(const SkinningBlocks& blocks, int begin, int end, const Palette& palette, const float* target_weights,
          Vec3* positions, Vec3* normals) {
  for (int block = begin; block < end; ++block) {
    for (int lane = 0; lane < SkinningBlocks::kWidth; lane += static_cast<int>(hn::Lanes(Tag()))) {
      const int vertex = block * SkinningBlocks::kWidth + lane;
      if (vertex >= blocks.vertex_count) break;
      const Slice slice{blocks, block, lane};
      Triple position = morphed(slice, 0, target_weights), normal = morphed(slice, 1, target_weights);
      if (palette.method == SkinningMethod::linear) {
        blend_matrices<false>(slice, palette, position, normal);
      } else {
        if (palette.stretched) blend_matrices<true>(slice, palette, position, normal);
        blend_duals(slice, palette, position, normal);
      }
      const Floats to_unit = hn::Div(all(1), hn::Sqrt(hn::Max(dot(normal, normal), all(1e-30F))));
      store(position, positions + vertex, blocks.vertex_count - vertex);
      store(add_scaled(normal, to_unit, zeros()), normals + vertex, blocks.vertex_count - vertex);
    }
  }
}

}  // namespace pinion::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pinion {

HWY_EXPORT(skin);

void skin_blocks(const SkinningBlocks& blocks, int begin, int end, const Palette& palette, const float* target_weights,
                 Vec3* positions, Vec3* normals) {
  HWY_DYNAMIC_DISPATCH(skin)(blocks, begin, end, palette, target_weights, positions, normals);
}

}  // namespace pinion
#endif
