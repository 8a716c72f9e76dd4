#pragma once

#include "core/mesh/surface_query.h"
#include "core/operations/constraints.h"

namespace pinion {

// Geometry and normal constraints: the node goes to the nearest point of the deformed mesh,
// or turns `aim_axis` along the normal there.
struct NearestSurfaceConstraint : Constraint {
  enum class Kind { geometry, normal } kind = Kind::geometry;
  int mesh = -1;
  Vec3 aim_axis = kY;
  Dependencies dependencies(const Rig& rig) const override;
  void run(const Evaluation& now) const override;
};

// Surface sampling: the node rides one point of the deformed mesh, with +Y along the normal and +Z along the
// triangle's first edge. Only that triangle is deformed, so the node may in turn move the rest of the mesh.
struct SurfacePin : Constraint {
  int mesh = -1;
  SurfacePoint point;  // on the split mesh
  Transform offset;
  Dependencies dependencies(const Rig& rig) const override;
  void run(const Evaluation& now) const override;
  // The frame on the surface, before the offset.
  Transform sample(const Evaluation& now) const;
};

SurfaceHit nearest_on_deformed(const Evaluation& now, int mesh, Vec3 place);

}  // namespace pinion
