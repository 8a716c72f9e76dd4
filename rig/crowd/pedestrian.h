#pragma once

#include "core/animation/path.h"
#include "rig/common/instances/variation.h"

// What traffic needs to know of a crowd's members. A heading is radians about Y from +Z.
namespace pinion {

// Seen from above, all that a creature reaches: a capsule along its own Z, in metres.
struct GroundOutline {
  float radius = 0;
  float back = 0;  // the ends of its axis
  float front = 0;

  float reach() const { return radius + std::max(std::abs(back), std::abs(front)); }
};

// What the members of one prototype can do.
struct Repertoire {
  struct Act {
    float seconds = 0;
    Vec3 velocity{0};  // at which its feet do not skate, in its own axes
    // At even moments through it, the point between its planted feet, which it turns about. Empty if it has no feet.
    std::vector<Vec3> supports;
  };
  std::map<int, Act> acts;           // by clip; -1 is the rest pose
  std::map<std::string, int> clips;  // by state; "idle" is each member's own unless it is here
  std::vector<Transition> transitions;
};

// One member as it starts.
struct Pedestrian {
  const Repertoire* repertoire = nullptr;
  std::uint64_t seed = 0;
  GroundOutline outline;
  float stride = 1;  // times the prototype's
  float speed = 1;   // at which it plays its clips
  float phase = 0;
  std::string state;
  int clip = -1;
  int rest_clip = -1;
  Vec3 place{0};
  float heading = 0;
  const Path* lane = nullptr;  // without one, it goes straight on
  float along = 0;
  float stops_at = kInfinity;  // seconds
  float goes_on_at = kInfinity;

  Vec3 velocity_in(int played) const { return repertoire->acts.at(played).velocity * (stride * speed); }
  Vec3 support_in(int played, float seconds) const {
    const Repertoire::Act& act = repertoire->acts.at(played);
    if (act.supports.empty()) return Vec3(0);
    return act.supports[static_cast<int>(seconds / act.seconds * static_cast<float>(count(act.supports))) %
                        count(act.supports)] *
           stride;
  }
  float start_in(int played) const { return phase * repertoire->acts.at(played).seconds; }
  // Whether it never leaves its place or its clip.
  bool is_settled() const {
    return repertoire->transitions.empty() && stops_at == kInfinity && velocity_in(clip) == Vec3(0);
  }
};

}  // namespace pinion
