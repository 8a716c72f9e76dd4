#pragma once

#include "rig/wing/folded_shell.h"
#include "rig/wing/layout.h"

namespace pinion {

// How one wing folds against the trunk, in wing space.
class Fold {
 public:
  // `trunk` includes the closed tail.
  Fold(const WingAnatomy& anatomy, const Arm& arm, const Trunk& trunk, const Layout& layout, const Settings& settings);

  // For each bone, its turn from rest when `fraction` folded: the Z closes first, and then the whole comes down.
  void turns_at(float fraction, std::vector<Quat>& turns) const;
  // The same with the bones joined end to end, and the arm scaled about the shoulder.
  void motions_at(float fraction, float scale, std::vector<Motion>& motions) const;
  // The feather on the shell, before it is stacked.
  Blade blade_of(const LaidFeather& feather, const BladeForm& form) const;

  const PosedArm& folded_arm() const { return folded_; }
  // Of its spread width. A feather's vanes draw together as it folds, and so curl until they nest on the shell.
  float feather_width() const { return feather_width_; }

 private:
  struct Spot {
    float back;
    float round;
  };

  void bend_arm();
  Vec3 reach_shell(Vec3 from, float length, float round, float way) const;
  float front_at(float round) const;
  Spot quill_spot(const LaidFeather& feather) const;

  Arm arm_;
  FoldedShell shell_;
  float feather_width_;
  float primary_length_;
  float chord_;                // the length of a secondary
  Quat plane_;                 // from the spread wing's plane to the folded one's
  std::array<Quat, 3> bends_;  // of the humerus within that, of the forearm on it, and of the hand on that
  PosedArm folded_;
};

// In the wing's length: how far ahead of the shoulder the folded wrist lies.
inline constexpr float kWristAhead = 0.07F;

// How much of a seat's folded half counts.

inline constexpr float kSeatStart = 0.15F;
inline float seat_share(float fold_share) { return smoothstep(kSeatStart, 1.F, fold_share); }

}  // namespace pinion
