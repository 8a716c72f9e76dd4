#pragma once

#include <functional>
#include <optional>

#include "core/mesh/mesh.h"

struct RTCSceneTy;

namespace pinion {

// A place on a mesh that stays put when the mesh deforms.
struct SurfacePoint {
  int triangle = -1;
  Vec3 barycentric{1, 0, 0};

  Vec3 interpolate(std::span<const Vec3> values, std::span<const Triangle> triangles) const {
    const Triangle& corners = triangles[triangle];
    return values[corners[0]] * barycentric.x + values[corners[1]] * barycentric.y + values[corners[2]] * barycentric.z;
  }
};

struct SurfaceHit {
  SurfacePoint point;
  Vec3 position{0};
  float distance = kInfinity;
};

// Replaces `best` if the triangle has a point nearer to `place`.
void try_nearer(Vec3 place, std::span<const Vec3> positions, std::span<const Triangle> triangles, int triangle,
                SurfaceHit& best);

// Ray and nearest-point queries on a copy of a mesh. Safe to use from many threads.
class SurfaceQuery {
 public:
  explicit SurfaceQuery(TriangleMesh mesh);

  const TriangleMesh& mesh() const { return mesh_; }
  // `ray.direction` has unit length. Both faces of a triangle count.
  std::optional<SurfaceHit> cast(const Ray& ray, float from = 0, float to = kInfinity) const;
  // Among the triangles that `counts`, if given.
  std::optional<SurfaceHit> nearest(Vec3 place, float within = kInfinity,
                                    const std::function<bool(int)>& counts = {}) const;

 private:
  TriangleMesh mesh_;
  std::shared_ptr<RTCSceneTy> scene_;
};

}  // namespace pinion
