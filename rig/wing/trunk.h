#pragma once

#include <array>

#include "core/mesh/mesh.h"

namespace pinion {

// The trunk as convex slices from tail to head, symmetric about x = 0: what folded feathers lie on.
class Trunk {
 public:
  static constexpr int kSlices = 32;
  static constexpr int kFaces = 12;
  // How far each face of a slice is from the z axis. Faces go round one side, from the back to the belly.
  using Slice = std::array<float, kFaces>;

  Trunk() = default;
  explicit Trunk(const TriangleMesh& surface);

  // From this trunk to another with the same ends.
  Trunk towards(const Trunk& other, float share) const;

  float half_width() const { return half_width_; }

  float rear_z() const { return rear_z_; }

  // The slice at `z` as a box, from x = 0 outwards. Beyond the ends it is the last slice.
  Box section(float z) const;
  // The face of the slice, on the +X side, that the point is farthest outside of, or else least far inside.

  Plane nearest_face(Vec3 point) const;
  // How far a point must move along the unit vector `way` to be `clearance` outside; negative if it is already.
  // It varies continuously, and is understated where `way` only grazes the surface.
  float depth(Vec3 point, Vec3 way, float clearance) const;

 private:
  Slice slice_at(float z) const;

  std::array<Slice, kSlices> slices_{};
  float rear_z_ = 0;
  float step_ = 1;
  float half_width_ = 0;
};

}  // namespace pinion
