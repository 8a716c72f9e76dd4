#pragma once

#include "core/binding/binder.h"
#include "core/mesh/surface_query.h"
#include "rig/coat/coat_feature.h"
#include "rig/framework/document/paint.h"
#include "rig/framework/scene/rest_shape.h"

namespace pinion {

// The meshes that a coat grows on, end to end and as they were modelled, and what a coat reads from them.
class GrowthSurface {
 public:
  struct Skin {
    const MeshItem* item;
    TriangleMesh surface;
    std::vector<Triangle> corners;  // for each triangle
    std::vector<Bone> bones;
    int top_joint = 0;
    int first_triangle;
    Mat4 to_growth;               // from the mesh's own space
    std::vector<bool> in_region;  // for each joint
    std::vector<MaterialPainter> painters;
    std::vector<int> slots;  // for each triangle
  };

  GrowthSurface(const Groom& groom, const BuildContext& context);

  const SurfaceQuery& surface() const { return *surface_; }
  const std::vector<Skin>& skins() const { return skins_; }
  int skin_of(const SurfacePoint& point) const;
  // The same point on its own mesh.
  SurfacePoint on_skin(const SurfacePoint& point) const {
    return {point.triangle - skins_[skin_of(point)].first_triangle, point.barycentric};
  }
  Vec3 place(const SurfacePoint& point) const {
    return point.interpolate(surface_->mesh().positions, surface_->mesh().triangles);
  }
  Vec3 face_normal(const SurfacePoint& point) const {
    return unit_or(area_normal(surface_->mesh().positions, surface_->mesh().triangles[point.triangle]), kY);
  }
  float size() const { return box_.diagonal(); }

  // How much of the skin there belongs to the joints of the coat's region.
  float region_share(const SurfacePoint& point) const;
  // From head to tail, and out along the limbs.
  Vec3 flow(const SurfacePoint& point) const;
  // 0 at the head and 1 at the tail.
  float along(Vec3 place) const;
  // Linear.
  Vec3 colour(const SurfacePoint& point) const;

 private:
  void read_bones(Skin& skin, const Groom& groom, const BuildContext& context);

  std::vector<Skin> skins_;
  std::vector<std::vector<Vec3>> flows_;  // for each skin and joint
  std::optional<SurfaceQuery> surface_;
  Box box_;
  Vec3 backwards_;
};

}  // namespace pinion
