#pragma once

#include "core/deform/weights.h"
#include "core/mesh/mesh.h"

namespace pinion {

// In the mesh's own space. A joint may have several.
struct Bone {
  int joint;
  Vec3 start;
  Vec3 end;
  // The bone of a joint with no children, which reaches on from `start` towards `end` as far as the body does.
  bool open_ended = false;
  bool is_top = false;   // nothing but other such joints lie above it, so it may be a root on the floor
  bool is_prop = false;  // a separate piece that it lies in is wholly its joint's, and then nothing else is
};

struct BindOptions {
  float smoothness = 1;      // how far weights spread, in units of the limb's own radius
  float rigid_below = 0.1F;  // a separate piece smaller than this share of the model keeps its shape
  int still_joint = 0;       // takes what is no part of the creature: a floor (level along Y) and stray specks
};

// Smooth weights for any triangles at all. Each vertex looks for the bone that it reaches best through the inside of
// the body; those claims then diffuse over the surface (Baran and Popović 2007), which fills in wherever there was no
// good one. Limbs that touch keep their own weights, cloth between limbs blends widely, and what is held stays rigid.
// Coincident vertices get the same weights. `parents` has each joint's, or -1. There must be a bone and a triangle with
// some area.
Weights bind_to_bones(const TriangleMesh& mesh, std::vector<Bone> bones, std::span<const int> parents,
                      const BindOptions& options);

}  // namespace pinion
