#pragma once

#include "rig/bake/baked_scene.h"
#include "rig/build/playback.h"

namespace pinion {

struct CoatBake {
  const Scene& scene;
  const Playback& stored;  // with `stored_seconds`, the pose that the file is stored in
  float stored_seconds;
  std::span<const Playback> clips;    // as in the baked scene, whose tracks must not be thinned yet
  std::span<const int> mesh_sources;  // the scene's mesh for each baked one
  int influences;
};

// Adds each coat as meshes, on joints of their own or on the skin's.
void bake_coats(const CoatBake& source, BakedScene& baked, Notes& notes);

}  // namespace pinion
