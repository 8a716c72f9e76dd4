#pragma once

#include "rig/edit/workspace.h"

// Measures of a feathered bird that faces +Z with Y up, taken from its skinned triangles.
namespace pinion::test {

struct FoldedSize {
  float width_over_body;
  float thickness_over_length;  // of the left wing's stack, along its mean normal
};
FoldedSize folded_size(const Snapshot& bird);

struct Cover {
  float of_outline;           // the share of the left wing's outline that feathers fill, seen along its normal
  float model_showing_share;  // of the same outline, where the body's mesh lies on top of the feathers
};
// The outline joins the tips of the flight feathers, but cuts across the outer primaries where their slots begin.
Cover spread_cover(const Snapshot& bird);

}  // namespace pinion::test
