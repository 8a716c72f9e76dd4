#pragma once

#include "core/deform/skinning.h"

namespace pinion {

// A mesh laid out for SIMD: blocks of sixteen consecutive vertices, each with the few joints and morph targets that
// touch it. Nothing is reordered or padded, so the output is in source order and is written straight through.
struct SkinningBlocks {
  static constexpr int kWidth = 16;
  struct alignas(64) Lanes {
    std::array<float, kWidth> values{};
  };
  using Vertices = std::array<Lanes, 6>;  // position and normal

  // Morphs are bound by memory, so offsets take sixteen bits each, in steps of a 32,767th of the block's largest.
  struct alignas(32) Offsets {
    std::array<std::array<std::int16_t, kWidth>, 3> steps;
  };
  struct Target {
    int index;
    float step;
  };

  int vertex_count = 0;
  std::vector<Vertices> rest;
  std::vector<int> joint_starts{0};  // for each block, into `joints` and `weights`
  std::vector<int> joints;           // rising within a block
  std::vector<Lanes> weights;
  // For each block's positions and then its normals, into `targets` and `offsets`.
  std::vector<int> target_starts{0};
  std::vector<Target> targets;
  std::vector<Offsets> offsets;
};

// Morphs and skins blocks [begin, end) with the widest instructions that this processor has.
void skin_blocks(const SkinningBlocks& blocks, int begin, int end, const Palette& palette, const float* target_weights,
                 Vec3* positions, Vec3* normals);

}  // namespace pinion
