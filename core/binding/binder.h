#pragma once

#include "core/deform/weights.h"
#include "core/mesh/mesh.h"

namespace pinion {

struct Bone {
  int joint;
  Vec3 start;
  Vec3 end;
  // The bone of a joint with no children, which reaches on from `start` towards `end` as far as the body does.
  bool open_ended = false;
  bool is_top = false;  // nothing but other such joints lie above it, so it may be a root on the floor
};

struct BindOptions {
  float smoothness = 1;      // how far weights spread, in units of the limb's own radius
  float rigid_below = 0.1F;  // a separate piece smaller than this share of the model keeps its shape
};

// Smooth weights for any triangles at all. Each vertex looks for the bone that it reaches best through the inside of
// the body; those claims then diffuse over the surface (Baran and Popović 2007), which fills in wherever there was no
// good one. Coincident vertices get the same weights. There must be a bone and a triangle with some area.
Weights bind_to_bones(const TriangleMesh& mesh, std::vector<Bone> bones, const BindOptions& options);

}  // namespace pinion
