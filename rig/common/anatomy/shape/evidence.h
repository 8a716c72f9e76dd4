#pragma once

#include <array>

// A cost is minus the logarithm of a likelihood: 1 is a mild surprise, and 4 is rare.
namespace pinion::fitting {

// Each thing that can tell against a reading. Its amount runs from 0 to 1, unless its unit is given.
enum class Clue {
  // What the artist said, which no other clue outweighs.
  against_artist,
  // The whole body.
  asymmetric,    // for each hundredth of the diagonal: a walking pose has about one
  unlike_twins,  // for each squared standard deviation of a long pair
  axis_misfit,   // for each hundredth of a size by which it serves the skin worse than the best axis does
  stray_tip,     // a long tip that is on neither the axis nor a limb
  not_upright,   // up is not +Y: the file has other axes, or the creature swims or dives
  off_axis,      // and is along no axis at all
  odd_pitch,     // its trunk leans beyond the template's range
  rare_plan,     // for each unit of the template's `rarity`
  odd_tail,      // a fan where the template has a round tail, or the reverse
  headless,      // its front is no thicker than a limb
  stout_serpent,
  // Its head and its front.
  plain_head,  // modellers spend their vertices on faces
  odd_head_bulk,
  eyes_behind,
  low_head,
  head_aside,  // its end is off the plane of symmetry, as a tine of an antler is
  toes_behind,
  swept_forwards,  // its wings or fins
  snout_behind,    // on an upright body
  face_behind,     // on an upright body
  unusual_facing,  // most files face +Z
  // Its limbs, beside those of the template.
  missing_limb,
  missing_ear,
  missing_tentacle,
  folded_wing,      // a perching bird's wings are often mere relief on its flanks
  absent_option,    // so that, of two templates that fit, the one that says more wins
  extra_kind,       // a kind of limb beyond the template's, as on a centaur or a winged horse
  extra_limb,       // each such pair, as on a centipede
  limb_on_swimmer,  // in its place, on a plan with no legs
  misplaced,        // along the axis
  odd_fin_span,
  arm_behind_leg,
  wing_behind_legs,
  wing_ahead_of_legs,  // ahead of forelegs, a broad flap is an ear or a frill
  bulky_pair,          // a pair that holds most of the skin is more likely a head and a tail
  // Each pair in its role: see role_costs.cpp.
  leg_aloft,
  leg_raised,
  leg_flat,
  leg_on_back,
  leg_tiny,
  leg_stout,
  leg_on_face,
  leg_columnar,
  leg_clawed,
  arm_stands,
  arm_flat,
  arm_tiny,
  arm_on_head,
  arm_on_back,
  claw_thin,
  claw_short,
  wing_round,
  wing_stubby,
  wing_small,
  wing_on_belly,
  wing_on_end,
  wing_like_plume,
  fin_round,
  fin_long,
  fin_on_back,
  fin_tiny,
  fin_on_face,
  fin_like_leg,
  fin_underfoot,
  tentacle_blunt,
  tentacle_on_trunk,
  tentacle_headward,
  ear_bulk,
  ear_off_head,
  ear_on_snout,
  ear_like_antler,
  ear_tiny,
  ear_in_row,
  ear_found,
  antenna_bulk,
  antenna_off_head,
  antenna_stout,
  antenna_stands,
  antenna_found,
  ornament_bulk,
  ornament_stands,
  // Its skeleton on trial: see trial.h.
  torn_skin,      // for each size of seam
  unserved_skin,  // for all of the skin
  bone_outside,   // for each size of bone
  hips_above_shoulders,
  off_balance,
};
inline constexpr int kClueCount = static_cast<int>(Clue::off_balance) + 1;

// The cost of one unit of it.
float weight_of_clue(Clue clue);

// How much of each clue there is, and the cost of it all. The cost is linear in the weights, so they can be fitted.
class Evidence {
 public:
  void add(Clue clue, float amount = 1) {
    amounts_[static_cast<int>(clue)] += amount;
    cost_ += amount * weight_of_clue(clue);
  }

  void add(const Evidence& other, float times = 1) {
    for (int clue = 0; clue < kClueCount; ++clue) amounts_[clue] += times * other.amounts_[clue];
    cost_ += times * other.cost_;
  }

  float cost() const { return cost_; }
  float amount(Clue clue) const { return amounts_[static_cast<int>(clue)]; }

 private:
  std::array<float, kClueCount> amounts_{};
  float cost_ = 0;
};

}  // namespace pinion::fitting
