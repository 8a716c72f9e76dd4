#pragma once

#include "core/shape/protrusion.h"
#include "core/shape/symmetry.h"
#include "rig/common/anatomy/fit_hints.h"

// Reading a bare mesh as a creature. Everything here is in the world, in the mesh's own units.
namespace pinion::fitting {

// A mesh as curves with thickness, before any of them has a role.
struct BodySurface {
  // `surface` must have some area. Each mark gets a protrusion, however slight the place is. `up` decides which
  // end of a limb is its root, where both touch the body.
  BodySurface(PiecedSurface surface, std::span<const LimbMark> marks, Vec3 up = kY);

  PiecedSurface source;
  SurfaceQuery query;
  PatchGraph graph;
  Geodesics geodesics;
  float size;                           // the square root of the area, which a pose does not change: 1.3 m for a man
  int middle;                           // the patch that is nearest to all the others
  std::vector<Protrusion> protrusions;  // most prominent first
  std::vector<Symmetry> symmetries;     // best first

  int patch_count() const { return count(graph.patches); }
  Vec3 position(int patch) const { return graph.patches[patch].position; }
  int nearest_patch(Vec3 place) const;
};

// 0 at `from` and before, 1 at `to` and beyond, which may be the lesser.
inline float ramp(float value, float from, float to) { return saturate((value - from) / (to - from)); }

}  // namespace pinion::fitting
