#pragma once

#include "core/binding/joint_tree.h"
#include "core/binding/seated_bones.h"
#include "core/binding/surface_graph.h"

namespace pinion {

inline constexpr float kHangsFree = 0.01F;  // of the model's size: a slack at which cloth no longer lies on the skin

// The points that weights are solved on, and what each claims before anything spreads.
struct ClaimedSurface {
  SurfaceGraph graph;
  std::vector<int> point_of;  // for each vertex of the mesh
  // The rest are for each point.
  std::vector<int> pieces;
  std::vector<bool> is_cover;  // its piece has no bone in it, as clothes and props have not
  std::vector<Claim> claims;
  std::vector<float> gaps;    // to the bone that it claims most
  std::vector<float> slacks;  // how much farther that is than the bone's own skin

  int point_at(const SkinVolume& volume, const SurfacePoint& place) const {
    const Triangle& triangle = volume.mesh().triangles[place.triangle];
    return point_of[triangle[best_index(3, [&](int k) { return place.barycentric[k]; })]];
  }
};

// Fills in all but `graph` and `point_of`. `smoothness` is as in `BindOptions`.
void claim_bones(const SkinVolume& volume, const JointTree& tree, std::span<const SeatedBone> bones, float smoothness,
                 ClaimedSurface& surface);

}  // namespace pinion
