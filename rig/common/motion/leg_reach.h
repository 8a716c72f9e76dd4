#pragma once

#include "rig/common/anatomy/legs.h"

// Small corrections to a leg that a clip has already posed.
namespace pinion {

struct ReachingLeg {
  int hip;
  int knee;
  int ankle;
  int ball;    // what stays put as the foot rolls; the ankle, if nothing is below it
  Vec3 hinge;  // in the knee's parent, so that a turn about it bends the leg
  float length;
  Vec3 to_ball;  // from the ankle, at rest in the world; with no joint there, to the floor under the foot's end
};

// The legs of a creature that stands on feet; none for one whose legs end in points or hang in the air.
std::vector<ReachingLeg> reaching_legs(const Body& body, const SkeletonAtRest& skeleton);

// How far the hip must sink along `up` for the ankle to reach `target`.
float shortfall(const ReachingLeg& leg, std::span<const Mat4> worlds, Vec3 target, Vec3 up);

// Bends the knee and swings the hip, no more than it takes to bring the ankle to `target`, and gives the foot
// `foot_rotation`. `worlds` are those of `locals`, and are left as they were.
void reach_for(const ReachingLeg& leg, std::span<const int> parents, std::span<const Mat4> worlds, Vec3 target,
               Quat foot_rotation, std::span<Transform> locals);

}  // namespace pinion
