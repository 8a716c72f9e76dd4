#include "rig/wing/kept/body_hull.h"

namespace pinion::kept {
namespace {

// The hull's steepest slope. A cliff, as at the outline of a leg, would make a wing jump as it passed.
constexpr float kSteepestHull = 2.5F;
// In the wing's length: how far behind and ahead of its shoulder it can be.
constexpr float kReachBehind = 1.1F, kReachAhead = 0.7F;
constexpr float kStillBody = 0.25F;  // of the way across a triangle from the body to the wing
constexpr int kMostCuts = 64;        // of a triangle's side, when it is sampled

}  // namespace

BodyHull::BodyHull(const WingSkeleton& skeleton, const WingSkin& skin)
    : radii_(kRings),
      rear_(skeleton.bones[skeleton.shoulder].start.z - kReachBehind * skin.length),
      step_((kReachBehind + kReachAhead) * skin.length / (kRings - 1)) {
  // The other wing, and what is no part of the body.
  const auto is_apart = [&](int v) {
    const WingSkeleton::Joint& joint = skeleton.joints[skin.vertices[v].weights[0].joint];
    return joint.role == PartKind::prop || (joint.role == PartKind::wing && joint.bone < 0);
  };
  for (const Triangle& triangle : skin.triangles) {
    const auto of_wing = [&](int v) {
      return skin.vertices[v].is_wing() && (skin.vertices[v].on_arm > 0.5F || skin.vertices[v].wing == 1);
    };
    if (std::ranges::all_of(triangle, of_wing) || std::ranges::any_of(triangle, is_apart)) continue;
    // A corner's place, and whether it is the wing's.
    const auto corner = [&](int k) { return Vec4(skin.vertices[triangle[k]].spread, of_wing(triangle[k]) ? 1 : 0); };
    const Vec4 a = corner(0), b = corner(1), c = corner(2);
    const float longest = std::max({length(Vec3(a - b)), length(Vec3(b - c)), length(Vec3(c - a))});
    const int cuts = 1 + static_cast<int>(std::min<float>(4 * longest / step_, kMostCuts));
    for (int i = 0; i <= cuts; ++i) {
      for (int j = 0; i + j <= cuts; ++j) {
        const Vec4 point =
            a + ((b - a) * static_cast<float>(i) + (c - a) * static_cast<float>(j)) / static_cast<float>(cuts);
        if (point.w < kStillBody) add(point);
      }
    }
  }
  limit_slopes();
}

Vec2 BodyHull::cell_of(Vec3 point) const {
  // The spokes go through even steps along a diamond, which is nearly as even as a circle and needs no arc tangent.
  const float rise = point.y / std::max(std::abs(point.x) + std::abs(point.y), 1e-20F);
  return {(point.z - rear_) / step_, (rise + 1) / 2 * (kSpokes - 1)};
}

void BodyHull::add(Vec3 point) {
  const Vec2 cell = round(cell_of(point));
  if (point.x < -step_ || !(cell.x >= 0 && cell.x < kRings)) return;
  float& radius = radii_[static_cast<int>(cell.x)][static_cast<int>(cell.y)];
  radius = std::max(radius, length(Vec2(point)));
}

void BodyHull::limit_slopes() {
  const float round_share = 1 - kSteepestHull * kPi / (kSpokes - 1), fall = kSteepestHull * step_;
  for (auto& ring : radii_) {
    for (int s = 1; s < kSpokes; ++s) ring[s] = std::max(ring[s], ring[s - 1] * round_share);
    for (int s = kSpokes - 2; s >= 0; --s) ring[s] = std::max(ring[s], ring[s + 1] * round_share);
  }
  for (int s = 0; s < kSpokes; ++s) {
    for (int r = 1; r < kRings; ++r) radii_[r][s] = std::max(radii_[r][s], radii_[r - 1][s] - fall);
    for (int r = kRings - 2; r >= 0; --r) radii_[r][s] = std::max(radii_[r][s], radii_[r + 1][s] - fall);
  }
}

float BodyHull::height(Vec3 point) const {
  if (!is_finite(point)) return 0;
  const Vec2 cell = clamp(cell_of(point), Vec2(0), Vec2(kRings - 1.001F, kSpokes - 1.001F)), part = fract(cell);
  const int ring = static_cast<int>(cell.x), spoke = static_cast<int>(cell.y);
  const auto round_ring = [&](int r) { return mix(radii_[r][spoke], radii_[r][spoke + 1], part.y); };
  return length(Vec2(point)) - mix(round_ring(ring), round_ring(ring + 1), part.x);
}

}  // namespace pinion::kept
