#pragma once

#include "rig/common/instances/instance_set.h"
#include "rig/common/motion/leg_reach.h"

namespace pinion {

// Plays a prototype's clips on members of other proportions. The hips' movement and every footprint are scaled by the
// length of the legs, and the knees make up the difference, so feet that were planted still are.
class ClipPlayer {
 public:
  struct Playing {
    int clip = -1;  // none: at rest
    float seconds = 0;
  };
  // The ground under a place in the member's own world.
  struct Footing {
    float height = 0;
    Vec3 normal = kY;
  };
  using Relief = std::function<Footing(Vec3)>;

  explicit ClipPlayer(std::shared_ptr<const Variants> variants);

  // How much longer the member's stride is than the prototype's.
  float stride_of(const Member& member) const;
  // The speed over the ground at which the clip's feet do not skate, in the prototype's world.
  Vec3 velocity(int clip) const { return clip < 0 ? Vec3(0) : paces_[clip].velocity; }

  // `pose` starts at the member's rest.
  void play(const Member& member, Playing playing, MemberPose& pose) const;
  // The same for clips that repeat on the spot, with `share` of the second.
  void play_in_place(const Member& member, Playing first, Playing second, float share, const Relief& relief,
                     MemberPose& pose) const;

 private:
  struct Pace {
    Vec3 drift{0};  // of the hips, in a second
    Vec3 velocity{0};
  };

  struct Arm {
    int shoulder;
    int elbow;
    float side;  // 1 for the left
  };

  Pace pace_of(int clip) const;
  void sample(Playing playing, bool in_place, MemberPose& base) const;
  void adapt(const Member& member, MemberPose& base, const Relief& relief, MemberPose& pose) const;
  void clear_arms(const Member& member, const MemberPose& base, MemberPose& pose) const;

  std::shared_ptr<const Variants> variants_;
  const Prototype& prototype_;
  std::vector<ReachingLeg> legs_;
  std::vector<Arm> arms_;
  std::vector<int> carriers_;        // the hips, and the nodes above them from the top
  std::vector<float> stride_gains_;  // for each trait
  std::vector<Pace> paces_;
};

// A member as a character of its own, with every clip of its base adapted to it, and any generated idle.
BakedScene member_with_clips(const InstanceSet& instances, int member);

}  // namespace pinion
