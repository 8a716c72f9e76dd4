#pragma once

#include "rig/framework/bake/baked_scene.h"
#include "rig/framework/document/document.h"

namespace pinion {

// Of the meshes that Pinion made: takes out the blendshapes that neither a clip nor the stored pose shows, but for
// those that follow one of the artist's. A scene with no clips is for animating elsewhere, and keeps them all.
void drop_unused_shapes(BakedScene& baked);

// Takes out of each creature's clips the tracks that only hold other creatures still, so that an engine can play a clip
// of each at once. `sources` are the clips that were baked.
void drop_bystanders_tracks(BakedScene& baked, const Document& document, std::span<const Clip> sources);

// Members share their meshes, and have their sizes in their inverse binds. Readers of FBX lose a bind's scale, so this
// gives each member meshes of its own size.
BakedScene with_own_sizes(BakedScene baked);

}  // namespace pinion
