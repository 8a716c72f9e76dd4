#include "core/deform/skinning_kernel.h"

#include "core/prefetch.h"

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
constexpr int kLanes = static_cast<int>(hn::MaxLanes(Tag()));
constexpr int kVectors = SkinningBlocks::kWidth / kLanes;  // to a block
// Each stage runs over so many blocks before the next starts. Done vertex by vertex, the stages wait for each other's
// results; and this many still fit the nearest cache.
constexpr int kBlocksInPass = 8;

// Has the compiler write out a short loop, so that its arrays can be registers.
#define PINION_UNROLLED _Pragma("GCC unroll 16")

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

HWY_INLINE void put(const Triple& value, SkinningBlocks::Vertices& vertices, int first, int lane) {
  hn::Store(value.x, Tag(), &vertices[first].values[lane]);
  hn::Store(value.y, Tag(), &vertices[first + 1].values[lane]);
  hn::Store(value.z, Tag(), &vertices[first + 2].values[lane]);
}

// `part` is 0 for positions and 1 for normals.
HWY_INLINE void morph_block(const SkinningBlocks& blocks, int block, int part, const MorphScale* scales,
                            SkinningBlocks::Vertices& result) {
  std::array<Triple, kVectors> sums;
  PINION_UNROLLED for (int v = 0; v < kVectors; ++v) sums[v] = load(blocks.rest[block], 3 * part, v * kLanes);
  const int* starts = &blocks.layer_starts[2 * block + part];
  const SkinningBlocks::Offsets* offsets = blocks.offsets.data() + starts[0];
  for (const auto& [x, y, z] : std::span(blocks.layers.data() + starts[0], blocks.layers.data() + starts[1])) {
    const auto& steps = offsets++->steps;
    if (scales[x].is_zero && scales[y].is_zero && scales[z].is_zero) continue;
    const Triple scale{all(scales[x].step), all(scales[y].step), all(scales[z].step)};
    PINION_UNROLLED for (int v = 0; v < kVectors; ++v) {
      sums[v] = {hn::MulAdd(load(&steps[0][v * kLanes]), scale.x, sums[v].x),
                 hn::MulAdd(load(&steps[1][v * kLanes]), scale.y, sums[v].y),
                 hn::MulAdd(load(&steps[2][v * kLanes]), scale.z, sums[v].z)};
    }
  }
  PINION_UNROLLED for (int v = 0; v < kVectors; ++v) put(sums[v], result, 3 * part, v * kLanes);
}

HWY_INLINE void add_row(const float* row, const SkinningBlocks::Lanes& weights, std::array<Quad, kVectors>& sums) {
  const Quad own{{all(row[0]), all(row[4]), all(row[8])}, all(row[12])};
  PINION_UNROLLED for (int v = 0; v < kVectors; ++v) sums[v] = add_scaled(own, load(weights, v * kLanes), sums[v]);
}

// One row of the blended matrices at a time, so that each number of a joint's matrix is read once for a whole block.
// The first `kSure` joints are written out.
template <int kSure, class MatrixOf>
HWY_INLINE void blend_rows(std::span<const int> joints, const SkinningBlocks::Lanes* weights, MatrixOf matrix_of,
                           const SkinningBlocks::Vertices& source, SkinningBlocks::Vertices& result) {
  std::array<const float*, kSure> matrices;
  PINION_UNROLLED for (int j = 0; j < kSure; ++j) matrices[j] = &matrix_of(joints[j])[0].x;
  PINION_UNROLLED for (int row = 0; row < 3; ++row) {
    std::array<Quad, kVectors> sums;
    PINION_UNROLLED for (Quad& sum : sums) sum = {zeros(), all(0)};
    PINION_UNROLLED for (int j = 0; j < kSure; ++j) add_row(matrices[j] + row, weights[j], sums);
    for (int j = kSure; j < count(joints); ++j) add_row(&matrix_of(joints[j])[0].x + row, weights[j], sums);
    PINION_UNROLLED for (int v = 0; v < kVectors; ++v) {
      const Triple place = load(source, 0, v * kLanes);
      const Triple& axis = sums[v].v;
      hn::Store(hn::MulAdd(axis.x, place.x, hn::MulAdd(axis.y, place.y, hn::MulAdd(axis.z, place.z, sums[v].w))), Tag(),
                &result[row].values[v * kLanes]);
      hn::Store(dot(axis, load(source, 3, v * kLanes)), Tag(), &result[3 + row].values[v * kLanes]);
    }
    // Or the compiler would copy the source to the stack, to keep it for the next row.
    HWY_FENCE;
  }
}

template <class MatrixOf>
HWY_INLINE void blend_matrices(const SkinningBlocks& blocks, int block, MatrixOf matrix_of,
                               const SkinningBlocks::Vertices& source, SkinningBlocks::Vertices& result) {
  constexpr int kUsualJoints = 4;
  const int first = blocks.joint_starts[block];
  const std::span joints(blocks.joints.data() + first, blocks.joint_starts[block + 1] - first);
  if (count(joints) >= kUsualJoints)
    blend_rows<kUsualJoints>(joints, blocks.weights.data() + first, matrix_of, source, result);
  else
    blend_rows<0>(joints, blocks.weights.data() + first, matrix_of, source, result);
}

struct Slice {
  const SkinningBlocks& blocks;
  int block;
  int lane;
  int first() const { return blocks.joint_starts[block]; }
  int last() const { return blocks.joint_starts[block + 1]; }
};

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

HWY_INLINE void blend_block_duals(const SkinningBlocks& blocks, int block, const Palette& palette,
                                  const SkinningBlocks::Vertices& source, SkinningBlocks::Vertices& result) {
  if (palette.stretched)
    blend_matrices(
        blocks, block, [&](int joint) -> const Mat4& { return palette.duals[joint].stretch; }, source, result);
  for (int lane = 0; lane < SkinningBlocks::kWidth; lane += kLanes) {
    Triple position = load(palette.stretched ? result : source, 0, lane);
    Triple normal = load(palette.stretched ? result : source, 3, lane);
    blend_duals({blocks, block, lane}, palette, position, normal);
    put(position, result, 0, lane);
    put(normal, result, 3, lane);
  }
}

HWY_INLINE void fetch_morphs(const SkinningBlocks& blocks, int block) {
  prefetch(&blocks.rest[block], 1);
  const int first = blocks.layer_starts[2 * block];
  prefetch(blocks.offsets.data() + first, blocks.layer_starts[2 * block + 2] - first);
}

HWY_INLINE void write_block(const SkinningBlocks::Vertices& vertices, Vec3* positions, Vec3* normals) {
  PINION_UNROLLED for (int lane = 0; lane < SkinningBlocks::kWidth; lane += kLanes) {
    const Triple position = load(vertices, 0, lane);
    const Triple normal = load(vertices, 3, lane);
    const Floats to_unit = hn::Div(all(1), hn::Sqrt(hn::Max(dot(normal, normal), all(1e-30F))));
    hn::StoreInterleaved3(position.x, position.y, position.z, Tag(), &positions[lane].x);
    hn::StoreInterleaved3(hn::Mul(normal.x, to_unit), hn::Mul(normal.y, to_unit), hn::Mul(normal.z, to_unit), Tag(),
                          &normals[lane].x);
  }
}

void write_last_block(const SkinningBlocks::Vertices& vertices, int room, Vec3* positions, Vec3* normals) {
  std::array<std::array<Vec3, SkinningBlocks::kWidth>, 2> whole;
  write_block(vertices, whole[0].data(), whole[1].data());
  std::copy_n(whole[0].begin(), room, positions);
  std::copy_n(whole[1].begin(), room, normals);
}

#undef PINION_UNROLLED

}  // namespace

void skin(const SkinningBlocks& blocks, int begin, int end, const Palette& palette, const MorphScale* scales,
          Vec3* positions, Vec3* normals) {
  std::array<SkinningBlocks::Vertices, kBlocksInPass> morphed;
  std::array<SkinningBlocks::Vertices, kBlocksInPass> skinned;
  const bool is_linear = palette.method == SkinningMethod::linear;
  const auto matrix_of = [matrices = palette.matrices.data()](int joint) -> const Mat4& { return matrices[joint]; };
  for (int first = begin; first < end; first += kBlocksInPass) {
    const int size = std::min(kBlocksInPass, end - first);
    const bool has_morphs = blocks.layer_starts[2 * (first + size)] > blocks.layer_starts[2 * first];
    for (int b = 0; b < size && has_morphs; ++b) {
      morph_block(blocks, first + b, 0, scales, morphed[b]);
      morph_block(blocks, first + b, 1, scales, morphed[b]);
    }
    const SkinningBlocks::Vertices* sources = has_morphs ? morphed.data() : &blocks.rest[first];
    for (int b = 0; b < size; ++b) {
      // The output and the next pass's morphs are seldom in the nearest cache, and arrive while the joints are blended.
      prefetch(positions + (first + b) * SkinningBlocks::kWidth, SkinningBlocks::kWidth);
      prefetch(normals + (first + b) * SkinningBlocks::kWidth, SkinningBlocks::kWidth);
      if (const int next = first + kBlocksInPass + b; has_morphs && next < end) fetch_morphs(blocks, next);
      if (is_linear)
        blend_matrices(blocks, first + b, matrix_of, sources[b], skinned[b]);
      else
        blend_block_duals(blocks, first + b, palette, sources[b], skinned[b]);
    }
    for (int b = 0; b < size; ++b) {
      const int vertex = (first + b) * SkinningBlocks::kWidth;
      if (const int room = blocks.vertex_count - vertex; room >= SkinningBlocks::kWidth)
        write_block(skinned[b], positions + vertex, normals + vertex);
      else
        write_last_block(skinned[b], room, positions + vertex, normals + vertex);
    }
  }
}

}  // namespace pinion::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pinion {

HWY_EXPORT(skin);

void skin_blocks(const SkinningBlocks& blocks, int begin, int end, const Palette& palette, const MorphScale* scales,
                 Vec3* positions, Vec3* normals) {
  HWY_DYNAMIC_DISPATCH(skin)(blocks, begin, end, palette, scales, positions, normals);
}

}  // namespace pinion
#endif
