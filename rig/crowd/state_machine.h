#pragma once

#include <functional>

#include "rig/crowd/pedestrian.h"

namespace pinion {

// Which state one member is in, as its crowd's transitions move it on.
class StateMachine {
 public:
  // Whether another member, within so many metres, is in that state.
  using HasNeighbour = std::function<bool(const std::string& state, float within)>;

  explicit StateMachine(const Pedestrian& pedestrian);

  const std::string& state() const { return state_; }
  int clip() const { return clip_; }
  // The first transition whose trigger has held for long enough is taken. A zone or a neighbour sets it off once, and
  // not again until the member has been away.
  void advance(float seconds, Vec3 place, const HasNeighbour& has_neighbour);

 private:
  struct Timer {
    float held = 0;
    bool is_spent = false;
  };

  void enter(const std::string& state);

  const Pedestrian* pedestrian_;
  std::string state_;
  int clip_;
  std::vector<Timer> timers_;
};

// In metres.
float trigger_radius(const Transition& transition, const GroundOutline& outline);

}  // namespace pinion
