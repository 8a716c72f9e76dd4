#pragma once

#include "rig/framework/bake/baked_scene.h"
#include "rig/framework/scene/scene.h"

namespace pinion {

struct BakeRequest {
  std::string clip;  // empty: all of them
  // If set, the scene is stored in that clip's pose at this time, with no clips.
  std::optional<float> still_at_seconds;
  bool unfinished = false;  // as it is before the target's changes, with every key
  std::vector<Id> only;     // if any, the only features whose own steps are run
};

// The clip or the shot of that name. With none: every clip, and then each shot that plays several, as one more.
std::vector<Clip> clips_to_export(const Document& document, const Scene& scene, const std::string& name, Notes& notes);
BakedScene bake(const Document& document, const Scene& scene, const BakeRequest& request, Notes& notes);

std::vector<Setting> export_settings();

// How far, in metres, linear skinning strays from the mesh's dual quaternions over the clips.
float dual_quaternion_error(const Document& document, const Scene& scene, int mesh);

// Whether copies of a creature are exported in its place.
bool has_instances(const Document& document);

}  // namespace pinion
