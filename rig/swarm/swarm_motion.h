#pragma once

#include "rig/common/instances/instance_set.h"
#include "rig/swarm/swarm_feature.h"

namespace pinion {

class Ground;
class Riding;

// An instance set's members steered over the terrain with the full gait, or through the air with a clip.
struct SwarmMotion {
  std::shared_ptr<const InstanceMotion> motion;
  float shrunk = 1;  // how much smaller the members must be for all to fit
  Notes notes;
};
SwarmMotion steer_swarm(const Swarm& swarm, const InstanceSet& instances, const Ground& ground, const Riding& riding,
                        bool flies);

// The clip that a prototype flies with; -1 for none.
inline int flight_clip(const Prototype& prototype) { return prototype.clip_like({"flap", "fly", "flight", "hover"}); }

}  // namespace pinion
