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

// Sky that shows at the left wing's root, as shares of the seam between the trunk and the innermost tertial.
struct RootHoles {
  float from_above;   // anywhere in the seam
  float from_behind;  // level, or from 30 degrees up: what the bird encloses, as the wing is then seen nearly on edge
};
RootHoles root_holes(const Snapshot& bird, const std::string& clip, float seconds);

// How far the left wing's folded tip is from the midline, in the length of the spread bird from beak to tail.
float tip_from_midline(const Snapshot& bird);

// How two outlines differ, seen along `way`.
struct OutlineGap {
  float area;      // that only one of them covers, in the model's
  float farthest;  // from any place in one to the other, in the model's diagonal
};
OutlineGap outline_gap(const TriangleMesh& model, const TriangleMesh& other, Vec3 way);

// The most pairs of feathers that cross at any of so many moments of each generated clip.
int most_crossings(const Snapshot& bird, int moments);

}  // namespace pinion::test
