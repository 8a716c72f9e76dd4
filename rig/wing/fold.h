#pragma once

#include "rig/wing/layout.h"

namespace pinion {

// How one wing folds against the trunk, in wing space.
class Fold {
 public:
  Fold(const Arm& arm, const Trunk& trunk, const Layout& layout, float tail_half_width, const Settings& settings);

  // For each bone, its turn from rest when `fraction` folded: the Z closes first, and then the whole comes down.
  void turns_at(float fraction, std::vector<Quat>& turns) const;
  // The same with the bones joined end to end, and the arm scaled about the shoulder.
  void motions_at(float fraction, float scale, std::vector<Motion>& motions) const;
  // Sets the folded half of a seat, so that the feather lies on the flank.
  void seat(Seat& seat, const FeatherGroup& group, BladeForm form) const;

 private:
  // Every folded feather is a patch of one smooth shell, with the same curvature, which is what lets them stack so
  // closely. A place on it is how far back and how far down it is from the middle.
  void fit_shell(const Trunk& trunk, const Layout& layout, float tail_half_width, float raise);
  Vec3 on_shell(Vec2 place) const;
  Vec2 place_of(Vec3 point) const;
  Vec3 reach_shell(Vec3 from, float length, float down, float way) const;

  Arm arm_;
  Transform shell_;  // +Y outwards and +Z backwards
  float camber_;     // the shell falls by this times the square of the way down,
  float curve_ = 0;  // and this times the square of the way back
  float height_ = 0;
  float end_ = 0;
  float tip_raise_;
  Quat plane_;                 // from the spread wing's plane to the folded one's
  std::array<Quat, 3> bends_;  // of the humerus within that, of the forearm on it, and of the hand on that
  PosedArm folded_;
};

// How much of a seat's folded half counts.
inline float seat_share(float fold_share) { return smoothstep(0.15F, 1.F, fold_share); }

}  // namespace pinion
