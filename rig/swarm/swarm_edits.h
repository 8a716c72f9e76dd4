#pragma once

#include "rig/framework/scene/scene.h"
#include "rig/swarm/swarm_feature.h"

namespace pinion {

// Makes a swarm of a creature (a body or a creature, or else the first), or gives the one that it has. It starts with
// the gait's settings and the terrain of the creature's own walk.
Id add_swarm(Document& document, const Scene& scene, const Id& subject, const SettingValues& settings, Notes& notes);

// Takes a member out of its swarm, as a creature of its own with an editable path that follows the way it went. The
// other members move as they did. Gives its walk; a flyer gets keys on its root control instead, and gives its body.
Id release_member(Document& document, const Scene& scene, const Id& swarm, int number);

}  // namespace pinion
