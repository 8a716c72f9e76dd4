#pragma once

#include "rig/wing/kept/wing_skeleton.h"

namespace pinion::kept {

// The creature's meshes end to end, as one wing sees them.
struct WingSkin {
  struct Vertex {
    Vec3 place;             // as modelled
    VertexWeights weights;  // on the skeleton's joints
    Vec3 spread;            // its place when the wing is spread
    float on_arm = 0;       // its weight on the bones that fold
    float wing = 0;         // how much it is part of the wing, and not of the body
    bool is_wing() const { return wing > 0.5F; }
  };
  std::vector<Vertex> vertices;
  std::vector<Triangle> triangles;
  std::vector<int> loose_root;  // vertices of separate feathers that lie along the flank
  float flank = 0;              // the x at which the spread wing leaves the trunk
  float length = 0;             // from the shoulder to the farthest of the wing
  float area = 0;               // of one side of it

  // Where the wing starts. An artist's membrane is whatever is bound to its bones, even on the back. A fitted one
  // swings about its shoulder joint, so it starts no nearer than that; feathers fold from the flank itself.
  enum class Start { as_bound, at_shoulder, at_flank };
  WingSkin(const WingSkeleton& skeleton, const std::vector<MeshItem>& meshes, Start start);

  // False if the arm is bare, as when it was added to a creature that has no wings.
  bool has_wing() const { return area > 0; }
  bool is_wing(const Triangle& triangle) const;
  // The vertex nearest to a place in the spread pose, among the wing's or among the others; null if there is none.
  const Vertex* nearest(Vec3 spread, bool of_wing) const;
  // The spread wing's triangles, laid flat at y = 0.
  TriangleMesh plan() const;
  // The vertices along which the wing grows from the body.
  std::vector<const Vertex*> seam() const;
};

// The length that an edge's stretch is measured from: as it was modelled, or as spreading the wing has shortened it,
// unless that has only crumpled it.
inline float natural_length(float modelled, float spread) { return std::clamp(spread, 0.7F * modelled, modelled); }

// The weights without those on the bones that fold, and on the other wing.
VertexWeights trunk_weights(const WingSkeleton& skeleton, const VertexWeights& weights);
// The middle of the seam where it passes `z`, carried by the trunk.
CarriedPoint seam_point(const WingSkeleton& skeleton, std::span<const WingSkin::Vertex* const> seam, float z);
// Where a level line enters and leaves a plan, as distances from `from`; both 0 if it misses.
Vec2 chord_of(const TriangleMesh& plan, Vec3 from, Vec3 way);

}  // namespace pinion::kept
