#include "rig/wing/membrane/panels.h"

#include "core/animation/path.h"

namespace pinion::kept {
namespace {

// A finger whose root is within this share of the arm from the wrist grows from the wrist.
constexpr float kAtWrist = 0.07F;

}  // namespace

Spar::Spar(const WingSkeleton& skeleton, int first_bone, int end_bone) {
  for (int b = first_bone; b < end_bone; ++b) add(skeleton.on_bone(b, 0), skeleton.on_bone(b, 1));
}

Spar::Spar(std::span<const CarriedPoint> corners) {
  for (int c = 1; c < count(corners); ++c) add(corners[c - 1], corners[c]);
}

void Spar::add(const CarriedPoint& from, const CarriedPoint& to) {
  pieces_.push_back({from, to});
  ends_.push_back((ends_.empty() ? 0 : ends_.back()) + std::max(distance(from.modelled(), to.modelled()), 1e-9F));
}

CarriedPoint Spar::at(float share) const {
  const float along = share * length();
  int piece = 0;
  while (piece + 1 < count(pieces_) && ends_[piece] <= along) ++piece;
  const float start = piece == 0 ? 0 : ends_[piece - 1];
  return mixed(pieces_[piece][0], pieces_[piece][1], saturate((along - start) / std::max(ends_[piece] - start, 1e-9F)));
}

float Spar::share_nearest(Vec3 modelled) const {
  std::vector<Vec3> corners{pieces_[0][0].modelled()};
  for (const auto& piece : pieces_) corners.push_back(piece[1].modelled());
  return saturate(Path(corners).distance_nearest(modelled) / length());
}

Panels::Panels(const WingSkeleton& skeleton, std::span<const int> fingers, std::span<const CarriedPoint> root)
    : arm(skeleton, skeleton.shoulder, skeleton.arm_bones) {
  const float wrist = arm.share_nearest(skeleton.on_bone(skeleton.wrist, 0).modelled());
  const float body = std::min(arm.share_nearest(root.front().modelled()), wrist);
  float last_root = wrist;
  for (const int f : fingers) {
    const Spar spar(skeleton, skeleton.fingers[f].first, skeleton.fingers[f].end());
    const float share = std::max(arm.share_nearest(spar.at(0).modelled()), body);
    sides.push_back({spar, 0, std::abs(share - wrist) < kAtWrist ? wrist : share, f});
    last_root = std::max(last_root, sides.back().root);
  }
  sides.push_back({arm, last_root, last_root});
  const Motions spread = skeleton.spread_motions();
  std::ranges::stable_sort(sides, {}, [&](const Side& side) {
    return std::pair(side.root, -heading_of(side.at(1).at(spread) - side.at(0).at(spread)));
  });
  sides.insert(sides.begin(), {Spar(root), 0, body});
}

CarriedPoint Panels::on_arm(int panel, float across) const {
  return arm.at(mix(sides[panel].root, sides[panel + 1].root, across));
}

CarriedPoint Panels::between_spars(int panel, float across, float back) const {
  return mixed(sides[panel].at(back), sides[panel + 1].at(back), across);
}

CarriedPoint Panels::at(int panel, float across, float back) const {
  CarriedPoint point = between_spars(panel, across, back);
  if (sides[panel].root == sides[panel + 1].root) return point;
  return point.add(on_arm(panel, across), 1 - back).add(mixed(on_arm(panel, 0), on_arm(panel, 1), across), back - 1);
}

}  // namespace pinion::kept
