#pragma once

#include "core/math.h"

namespace pinion {

// One foot through a clip, at even steps of time.
struct FootTrack {
  std::vector<Vec3> ankles;
  std::vector<Vec3> balls;
};

// How fast the ground seems to move under a clip that was made in place; zero for one that travels.
Vec3 treadmill_velocity(std::span<const FootTrack> feet, float leg_length, float rate);

// The first and last frame of each time that the foot is down, with Y up. `is_down` says where the ball itself is.
struct Stances {
  std::vector<std::array<int, 2>> spans;
  std::vector<bool> ball_is_down;
  float ankle_floor;  // the ankle's usual height then
};
Stances find_stances(const FootTrack& foot, Vec3 treadmill, float leg_length, float rate);

}  // namespace pinion
