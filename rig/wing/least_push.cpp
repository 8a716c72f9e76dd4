#include "rig/wing/least_push.h"

#include "core/base.h"

namespace pinion {

bool LeastPush::Corner::take(Vec4 need) {
  Vec3 free(need);
  for (int i = 0; i < size; ++i) free = flattened(free, directions[i]);
  const float squared = length_squared(free);
  if (squared < 1e-8F) return false;
  push += free * ((need.w - dot(Vec3(need), push)) / squared);
  directions[size] = free / std::sqrt(squared);
  resting_on[size++] = need;
  return true;
}

// The new corner rests on this need, and on none, one or two of the old ones.
void LeastPush::rest_on(Vec4 need) {
  const Corner old = best_;
  float least = kInfinity;
  const auto consider = [&](const Corner& corner) {
    bool holds = length_squared(corner.push) < least;
    for (int i = 0; i < old.size; ++i) holds = holds && dot(old.resting_on[i], Vec4(-corner.push, 1)) <= slack_;
    if (holds) best_ = corner, least = length_squared(corner.push);
    return holds;
  };
  Corner alone;
  alone.take(need);
  if (consider(alone)) return;
  for (int i = 0; i < old.size; ++i) {
    Corner pair = alone;
    if (!pair.take(old.resting_on[i]) || consider(pair)) continue;
    for (int k = 0; k < i; ++k) {
      if (Corner triple = pair; triple.take(old.resting_on[k])) consider(triple);
    }
  }
}

Vec3 LeastPush::solve() {
  constexpr int kMostRounds = 16;
  for (int round = 0;; ++round) {
    const Vec3 push = best_.push;
    const Needs* worst = nullptr;
    float most = slack_;
    for (const Needs& each : needs_) {
      if (const float lack = shortfall(each.heights, each.tips, each.rolls, push); lack > most) most = lack, worst = &each;
    }
    if (worst == nullptr) return push;
    if (round == kMostRounds) return push + kX * most;
    const int lane = best_index(kLanes, [&](int p) { return worst->heights[p] - push.y * worst->tips[p] - push.z * worst->rolls[p]; });
    rest_on({1, worst->tips[lane], worst->rolls[lane], worst->heights[lane]});
  }
}

}  // namespace pinion
