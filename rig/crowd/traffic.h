#pragma once

#include "rig/common/instances/clip_player.h"
#include "rig/crowd/pedestrian.h"

namespace pinion {

// Where one member is at a moment, and what it plays.
struct Stride {
  Vec3 place{0};
  float heading = 0;
  ClipPlayer::Playing leaving;
  ClipPlayer::Playing playing;
  float share = 1;  // of `playing`
};

// All that one member does.
class Journey {
 public:
  // The start of a step, and how fast the two clips run during it.
  struct Step {
    Stride stride;
    float rate = 1;
  };

  Stride at(float seconds) const;

  std::vector<Step> steps;  // just one, for a member that is settled
  float step_seconds = 0;
};

// Members follow their lanes, change state, and steer round each other by the time until they would touch. A step that
// would still bring two outlines together is not taken, so those that start apart never overlap. Those in lanes start
// as far back as that takes.
std::vector<Journey> simulate_traffic(std::span<const Pedestrian* const> pedestrians, float seconds);

}  // namespace pinion
