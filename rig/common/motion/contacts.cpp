#include "rig/common/motion/contacts.h"

namespace pinion {
namespace {

float at_share(std::vector<float> values, float share) {
  const auto nth = values.begin() + static_cast<int>(share * static_cast<float>(count(values) - 1));
  std::ranges::nth_element(values, nth);
  return *nth;
}

float floor_of(const std::vector<Vec3>& places) {
  std::vector<float> heights(places.size());
  std::ranges::transform(places, heights.begin(), [](Vec3 place) { return place.y; });
  return at_share(heights, 0.08F);
}

}  // namespace

Vec3 treadmill_velocity(std::span<const FootTrack> feet, float leg_length, float rate) {
  std::vector<float> across, along;
  for (const FootTrack& foot : feet) {
    const float low = floor_of(foot.balls) + 0.015F * leg_length;
    for (int f = 1; f < count(foot.balls); ++f) {
      if (std::max(foot.balls[f - 1].y, foot.balls[f].y) > low) continue;
      across.push_back((foot.balls[f].x - foot.balls[f - 1].x) * rate);
      along.push_back((foot.balls[f].z - foot.balls[f - 1].z) * rate);
    }
  }
  const Vec3 velocity = along.empty() ? Vec3(0) : Vec3(at_share(across, 0.5F), 0, at_share(along, 0.5F));
  // A runner's few frames of contact are noisy, and a motion that covers ground is on no treadmill.
  const std::vector<Vec3>& track = feet.front().balls;
  const float travel = distance(track.front(), track.back()) * rate / static_cast<float>(count(track));
  return length(velocity) > std::max(0.3F * leg_length, 0.5F * travel) ? velocity : Vec3(0);
}

Stances find_stances(const FootTrack& foot, Vec3 treadmill, float leg_length, float rate) {
  const int size = count(foot.balls);
  Stances stances{.ball_is_down = std::vector(size, false), .ankle_floor = floor_of(foot.ankles)};
  const float ball_floor = floor_of(foot.balls), slow = 0.55F * leg_length + 0.15F * length(treadmill);
  const auto is_low_and_slow = [&](const std::vector<Vec3>& places, int f, float ceiling) {
    const auto speed = [&](int to) {
      return to < 1 || to >= size ? kInfinity : length(flattened((places[to] - places[to - 1]) * rate - treadmill, kY));
    };
    return places[f].y < ceiling && std::min(speed(f), speed(f + 1)) < slow;
  };
  // Captured floors are seldom level, so the edges of a contact may be higher than its middle.
  const int edge = static_cast<int>(0.1F * rate);
  const auto is_down = [&](const std::vector<Vec3>& places, int f, float floor) {
    bool touches = false;
    for (int near = std::max(f - edge, 0); near <= std::min(f + edge, size - 1); ++near)
      touches = touches || is_low_and_slow(places, near, floor + 0.06F * leg_length);
    return touches && is_low_and_slow(places, f, floor + 0.13F * leg_length);
  };
  for (int f = 0; f < size; ++f) {
    stances.ball_is_down[f] = is_down(foot.balls, f, ball_floor);
    if (!stances.ball_is_down[f] && !is_down(foot.ankles, f, stances.ankle_floor)) continue;
    // A frame or two of noise is no step.
    if (!stances.spans.empty() && static_cast<float>(f - stances.spans.back()[1]) < 0.09F * rate + 1)
      stances.spans.back()[1] = f;
    else
      stances.spans.push_back({f, f});
  }
  return stances;
}

}  // namespace pinion
