#pragma once

#include "rig/coat/coat.h"

namespace pinion {

// A blendshape that stands for some of a coat's dials, in an export by weights.
struct DialShape {
  std::string name;
  CoatDials dials;                                // at which it is made
  std::function<float(const CoatDials&)> weight;  // at any others
};

// `raise` and `ruffle`; and if any of the `moments` needs them, an in-between of `raise` and the phases of the wave.
std::vector<DialShape> dial_shapes(std::span<const CoatDials> moments);

// The dials that some moment uses, and that those shapes do not hold.
std::vector<std::string> dials_left_out(std::span<const CoatDials> moments);

}  // namespace pinion
