#pragma once

#include "core/binding/binder.h"
#include "core/deform/skinning.h"
#include "core/mesh/surface_query.h"

namespace pinion {

// Points that ride a deforming surface, each with a turn that varies smoothly over it and never flips.
// Normals alone flip where skin folds through itself. So the turn starts from the steady one of what carries the skin
// (its joints; on a mesh with none, the best-fitting turns of a few large patches), and leans with the normal only
// as far as that can be trusted.
class AnchorFrames {
 public:
  // What all anchors share in one pose.
  struct State {
    std::vector<Mat4> carriers;
    std::vector<Quat> turns;
    std::vector<Vec3> normals;
  };

  // `weights` is empty for a mesh with no skeleton. `axes` are the bones of the joints that it names.
  AnchorFrames(const TriangleMesh& rest, const Weights& weights, std::span<const Bone> axes,
               std::span<const SurfacePoint> points);

  // Its triangle's vertices, and its share of each.
  std::pair<Triangle, Vec3> place(int anchor) const { return {anchors_[anchor].corners, anchors_[anchor].barycentric}; }
  // Smooth across seams.
  Vec3 rest_normal(int anchor) const { return anchors_[anchor].normal; }
  // Of the skin at the anchor, or of the patches there.
  const std::array<Influence, 4>& carriers(int anchor) const { return anchors_[anchor].carriers; }

  // `scale` is how much the whole creature has grown.
  void prepare(std::span<const Vec3> positions, const Palette& palette, float scale, State& state) const;
  // The anchor's place, and its turn from rest. At a `by_axis` of 1 it leans with the line from the nearest bone
  // instead.
  Transform follow(int anchor, std::span<const Vec3> positions, const State& state, float by_axis) const;

 private:
  struct Anchor {
    Triangle corners;
    Triangle fans;  // into `State::normals`
    Vec3 barycentric;
    Vec3 normal;
    Vec3 normal_shares;  // turn the fans' normals into one of unit length at rest
    std::array<Influence, 4> carriers;
    int axis_carrier;
    Vec3 axis_point;
    Vec3 from_axis;
  };
  struct Patch {
    std::vector<int> vertices;
    std::vector<Vec3> offsets;  // from the middle, at rest
    Vec3 middle;
  };

  void make_patches(std::span<const Vec3> positions);
  VertexWeights patch_weights(Vec3 place) const;
  Vec3 fan_normal(int fan, std::span<const Vec3> positions) const;

  std::vector<Anchor> anchors_;
  std::vector<Patch> patches_;
  // The triangles around each vertex that an anchor uses.
  std::vector<int> fan_starts_{0};
  std::vector<Triangle> fan_triangles_;
};

}  // namespace pinion
