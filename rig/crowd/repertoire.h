#pragma once

#include "rig/common/instances/clip_player.h"
#include "rig/crowd/crowd_feature.h"
#include "rig/crowd/pedestrian.h"

// Which clips a crowd's members play.
namespace pinion {

// "grid", "scatter" or "path".
std::string layout_of(const Crowd& crowd);

// What one member starts by playing; an empty name is the rest pose.
struct Role {
  std::string clip;
  float phase = 0;  // a share of the clip
  float speed = 1;
};
Role role_of(const Crowd& crowd, const InstanceSet& instances, int member);

inline constexpr std::array kUsualStates{"idle", "walk", "run"};
// The usual ones, and the artist's own.
std::vector<std::string> state_names(const Variation& variation);

// Makes the pedestrians of one prototype, and fills their repertoire as it goes.
class PedestrianMaker {
 public:
  // Throws, naming it, for a state or a clip that the prototype lacks.
  PedestrianMaker(const Crowd& crowd, const Variants& variants, const ClipPlayer& player, Repertoire& repertoire);
  // With no place yet.
  Pedestrian make(const Member& member, const Role& role);

 private:
  int learn(int clip);
  GroundOutline measure_outline(int clip) const;
  std::vector<Vec3> measure_supports(int clip) const;
  void pose_base(int clip, float seconds, MemberPose& pose) const;
  std::string state_playing(int clip) const;

  const Variation& variation_;
  const Variants& variants_;
  const Prototype& prototype_;
  const ClipPlayer& player_;
  Repertoire& repertoire_;
  Member base_;                            // the prototype itself
  std::map<int, GroundOutline> outlines_;  // by clip
  int own_idle_;
};

}  // namespace pinion
