#include "rig/wing/trunk.h"

namespace pinion {
namespace {

// A face that a push only grazes counts as met at this cosine, so that depths stay finite.
constexpr float kLeastFacing = 0.22F;

struct Faces {
  Trunk::Slice x;
  Trunk::Slice y;
};

// Closest together on the upper flank, where the wing lies.
Faces make_faces() noexcept {
  constexpr Trunk::Slice kDegreesFromTop{0, 15, 30, 45, 57, 68, 79, 90, 103, 120, 145, 180};
  Faces faces{};
  for (int k = 0; k < Trunk::kFaces; ++k) {
    faces.x[k] = std::sin(radians(kDegreesFromTop[k]));
    faces.y[k] = std::cos(radians(kDegreesFromTop[k]));
  }
  return faces;
}

const Faces kFaceNormals = make_faces();
constexpr int kSideFace = 7;

}  // namespace

Trunk::Trunk(const TriangleMesh& surface) {
  std::vector<bool> in_use(surface.positions.size());
  for (const Triangle& triangle : surface.triangles) {
    for (const int v : triangle) in_use[v] = true;
  }
  Box box;
  for (int v = 0; v < count(in_use); ++v) {
    if (in_use[v]) box.add(surface.positions[v]);
  }
  if (box.empty()) return;
  rear_z_ = box.low.z;
  step_ = std::max(box.extent().z / (kSlices - 1), 1e-9F);
  for (Slice& slice : slices_) slice.fill(-kInfinity);
  const auto include = [&](int slice, Vec3 point) {
    for (int k = 0; k < kFaces; ++k)
      slices_[slice][k] =
          std::max(slices_[slice][k], std::abs(point.x) * kFaceNormals.x[k] + point.y * kFaceNormals.y[k]);
  };
  std::vector<float> places(surface.positions.size());  // in slices
  for (int v = 0; v < count(in_use); ++v) {
    places[v] = (surface.positions[v].z - rear_z_) / step_;
    if (in_use[v]) include(std::clamp(static_cast<int>(std::lround(places[v])), 0, kSlices - 1), surface.positions[v]);
  }
  for (const Triangle& triangle : surface.triangles) {
    for (int corner = 0; corner < 3; ++corner) {
      const int a = triangle[corner], b = triangle[(corner + 1) % 3];
      const float from = places[a], to = places[b];
      for (int slice = static_cast<int>(std::min(from, to)) + 1;
           slice < kSlices && static_cast<float>(slice) < std::max(from, to); ++slice) {
        include(slice,
                mix(surface.positions[a], surface.positions[b], (static_cast<float>(slice) - from) / (to - from)));
      }
    }
  }
  for (int slice = 0; slice < kSlices; ++slice) {
    if (slices_[slice][0] == -kInfinity) slices_[slice] = slices_[slice - 1];  // between separate pieces
    half_width_ = std::max(half_width_, slices_[slice][kSideFace]);
  }
}

Trunk Trunk::towards(const Trunk& other, float share) const {
  Trunk between = *this;
  for (int slice = 0; slice < kSlices; ++slice) {
    for (int k = 0; k < kFaces; ++k) between.slices_[slice][k] = mix(slices_[slice][k], other.slices_[slice][k], share);
  }
  return between;
}

Trunk::Slice Trunk::slice_at(float z) const {
  const float place = std::clamp((z - rear_z_) / step_, 0.F, kSlices - 1.001F);
  const int first = place >= 0 ? static_cast<int>(place) : 0;
  const float fraction = place - static_cast<float>(first);
  Slice slice;
  for (int k = 0; k < kFaces; ++k)
    slice[k] = slices_[first][k] + (slices_[first + 1][k] - slices_[first][k]) * fraction;
  return slice;
}

Box Trunk::section(float z) const {
  const Slice slice = slice_at(z);
  return {{0, -slice.back(), z}, {slice[kSideFace], slice.front(), z}};
}

Plane Trunk::nearest_face(Vec3 point) const {
  const Slice slice = slice_at(point.z);
  const auto normal = [](int k) { return Vec3(kFaceNormals.x[k], kFaceNormals.y[k], 0); };
  const int face = best_index(kFaces, [&](int k) { return dot(point, normal(k)) - slice[k]; });
  return {normal(face) * slice[face], normal(face)};
}

float Trunk::depth(Vec3 point, Vec3 way, float clearance) const {
  const float beside = half_width_ + clearance - std::abs(point.x);
  if (beside < -half_width_) return beside / std::max(way.x, kLeastFacing);
  Slice depths = slice_at(point.z);
  for (int k = 0; k < kFaces; ++k) {
    const float facing = way.x * kFaceNormals.x[k] + way.y * kFaceNormals.y[k];
    depths[k] = (depths[k] + clearance - std::abs(point.x) * kFaceNormals.x[k] - point.y * kFaceNormals.y[k]) /
                (facing > kLeastFacing ? facing : kLeastFacing);
  }
  const float beyond_ends = std::max({rear_z_ - point.z, point.z - rear_z_ - step_ * (kSlices - 1), 0.F});
  return std::ranges::min(depths) - 0.5F * beyond_ends;
}

}  // namespace pinion
