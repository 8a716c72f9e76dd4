#pragma once

#include "rig/framework/bake/baked_scene.h"
#include "rig/framework/document/document.h"

namespace pinion {

// Keeps `share` of the triangles of every mesh that deforms, and bakes what is lost into normal maps of `map_size`.
void reduce_detail(BakedScene& baked, float share, int map_size, Notes& notes);

}  // namespace pinion
