#include "rig/common/anatomy/shape/role_costs.h"

// Each line is one clue: a ramp over the values at which it starts to count against the role and at which it counts in
// full.
namespace pinion::fitting {
namespace {

// Long, narrow feathers and ribbons that trail behind.
float plume_likeness(const LimbTraits& limb) {
  return ramp(limb.roundness, 0.5F, 0.3F) * ramp(limb.headward, -0.5F, -0.8F) * ramp(limb.stoutness, 0.11F, 0.06F) *
         ramp(limb.area, 0.22F, 0.12F);
}

float bulkiness(const LimbTraits& limb) { return ramp(limb.area, 0.42F, 0.62F) * ramp(limb.stoutness, 0.08F, 0.14F); }

// From 0 to 12: how large it is for something with no bones, unless it is shaped as horns, plates and plumes are.
float ornament_bulk(const LimbTraits& limb) {
  const float bulk = std::min(16 * std::max(limb.length - 0.04F, 0.F) + 20 * limb.area, 12.F);
  const float horn = 0.75F * limb.on_head * ramp(limb.area, 0.3F, 0.15F) * ramp(limb.clearance, 0.1F, 0.3F);
  const float plate = 0.8F * ramp(limb.dorsal, 0.4F, 0.8F) * ramp(limb.length, 0.35F, 0.2F);
  const float tail_fan = 0.7F * ramp(limb.share, 0.25F, 0.12F) * ramp(limb.roundness, 0.6F, 0.35F);
  return bulk * (1 - std::max({horn, plate, tail_fan, 0.85F * plume_likeness(limb)}));
}

float standing_of(const LimbTraits& limb) { return ramp(limb.clearance, 0.2F, 0.05F) * ramp(limb.drop, 0.2F, 0.5F); }

void weigh_as_ornament(const LimbTraits& limb, Evidence& against) {
  against.add(Clue::ornament_bulk, ornament_bulk(limb));
  against.add(Clue::ornament_stands, standing_of(limb));
}

void weigh_as_leg(const LimbTraits& limb, Habits habits, Evidence& against) {
  const float standing = habits.flies ? 0.25F : 1;
  against.add(Clue::leg_aloft, standing * ramp(limb.clearance, 0.15F, 0.6F));
  against.add(Clue::leg_flat, ramp(limb.roundness, 0.45F, 0.15F));
  against.add(Clue::leg_tiny, ramp(limb.length, 0.07F, 0.03F));
  against.add(Clue::bulky_pair, bulkiness(limb));
  if (habits.slender) {
    against.add(Clue::leg_on_back, ramp(limb.dorsal, 0.5F, 0.9F));
    against.add(Clue::leg_stout, ramp(limb.stoutness, 0.12F, 0.3F));
    against.add(Clue::leg_columnar, standing * ramp(limb.outward, 0.35F, 0.1F));
    against.add(Clue::leg_clawed, ramp(limb.club, 1.3F, 1.8F));
  } else {
    against.add(Clue::leg_on_back, ramp(limb.dorsal, 0, 0.6F));
    against.add(Clue::leg_raised, standing * ramp(limb.drop, 0.15F, 0));
    against.add(Clue::leg_on_face, ramp(limb.share, 0.82F, 0.95F));
  }
}

void weigh_as_arm(const LimbTraits& limb, Habits habits, Evidence& against) {
  against.add(Clue::arm_flat, ramp(limb.roundness, 0.5F, 0.15F));
  against.add(Clue::arm_tiny, ramp(limb.length, 0.1F, 0.04F));
  against.add(Clue::arm_on_back, ramp(limb.dorsal, 0.5F, 0.9F));
  against.add(Clue::bulky_pair, bulkiness(limb));
  if (habits.slender) {
    against.add(Clue::claw_thin, ramp(limb.club, 1.3F, 0.9F));
    against.add(Clue::claw_short, ramp(limb.length, 0.3F, 0.15F));
  } else {
    against.add(Clue::arm_stands, ramp(limb.clearance, 0.15F, 0.03F));
    against.add(Clue::arm_on_head,
                limb.on_head * ramp(limb.share, 0.72F, 0.85F) * ramp(std::max(limb.dorsal, limb.headward), 0, 0.5F));
  }
}

void weigh_as_wing(const LimbTraits& limb, Evidence& against) {
  against.add(Clue::wing_round, ramp(limb.roundness, 0.45F, 0.8F));
  against.add(Clue::wing_stubby, ramp(limb.span, 0.35F, 0.12F));
  against.add(Clue::wing_small, ramp(limb.area, 0.08F, 0.02F));
  against.add(Clue::wing_on_belly, ramp(limb.dorsal, -0.4F, -0.9F));
  const float antler = limb.on_head * ramp(limb.stoutness, 0.08F, 0.05F);
  against.add(Clue::wing_on_end, std::max(ramp(limb.share, 0.82F, 0.95F), antler) + ramp(limb.share, 0.25F, 0.1F));
  against.add(Clue::wing_like_plume, plume_likeness(limb));
}

void weigh_as_fin(const LimbTraits& limb, Evidence& against) {
  against.add(Clue::fin_round, ramp(limb.roundness, 0.55F, 0.85F));
  against.add(Clue::fin_long, ramp(limb.span, 0.3F, 0.55F));
  against.add(Clue::fin_on_back, ramp(limb.dorsal, 0.4F, 0.9F));
  against.add(Clue::fin_tiny, ramp(limb.length, 0.06F, 0.03F));
  against.add(Clue::fin_on_face, ramp(limb.share, 0.86F, 0.95F));
  against.add(Clue::fin_like_leg,
              ramp(limb.share, 0.6F, 0.5F) * ramp(limb.drop, 0.5F, 0.8F) * ramp(limb.length, 0.07F, 0.12F));
  against.add(Clue::fin_underfoot, standing_of(limb) * ramp(limb.dorsal, -0.6F, -0.85F) *
                                       ramp(limb.outward, 0.5F, 0.2F) * ramp(limb.length, 0.08F, 0.16F));
}

void weigh_as_tentacle(const LimbTraits& limb, Evidence& against) {
  against.add(Clue::tentacle_blunt, ramp(limb.taper, 1.8F, 1.1F));
  against.add(Clue::tentacle_on_trunk, ramp(limb.share, 0.3F, 0.6F));
  against.add(Clue::tentacle_headward, ramp(limb.headward, 0, 0.6F));
}

// An ear or a feeler is less of a surprise than an ornament, and is even evidence of a head.
void weigh_as_ear(const LimbTraits& limb, Evidence& against) {
  against.add(Clue::ear_found);
  against.add(Clue::ear_bulk, ornament_bulk(limb) + 2 * standing_of(limb));
  against.add(Clue::ear_off_head, 1 - limb.on_head);
  against.add(Clue::ear_on_snout, ramp(limb.share, 0.93F, 0.97F) * ramp(limb.roundness, 0.6F, 0.85F));
  against.add(Clue::ear_like_antler, ramp(limb.stoutness, 0.1F, 0.06F));
  against.add(Clue::ear_in_row, limb.in_row);
  against.add(Clue::ear_tiny, ramp(limb.length, 0.05F, 0.03F));
}

void weigh_as_antenna(const LimbTraits& limb, Evidence& against) {
  against.add(Clue::antenna_found);
  against.add(Clue::antenna_bulk, ornament_bulk(limb) + 2 * standing_of(limb));
  against.add(Clue::antenna_off_head, ramp(limb.share, 0.8F, 0.65F));
  against.add(Clue::antenna_stout, ramp(limb.stoutness, 0.25F, 0.45F));
  against.add(Clue::antenna_stands, ramp(limb.clearance, 0.25F, 0.08F) * ramp(limb.length, 0.2F, 0.4F));
}

}  // namespace

Evidence role_evidence(const LimbTraits& limb, std::optional<PartKind> role, Habits habits) {
  Evidence against;
  if (limb.marked) {
    against.add(Clue::against_artist, role == limb.marked ? 0 : 1);
  } else if (!role) {
    weigh_as_ornament(limb, against);
  } else if (role == PartKind::leg) {
    weigh_as_leg(limb, habits, against);
  } else if (role == PartKind::arm) {
    weigh_as_arm(limb, habits, against);
  } else if (role == PartKind::wing) {
    weigh_as_wing(limb, against);
  } else if (role == PartKind::fin) {
    weigh_as_fin(limb, against);
  } else if (role == PartKind::tentacle) {
    weigh_as_tentacle(limb, against);
  } else if (role == PartKind::ear) {
    weigh_as_ear(limb, against);
  } else if (role == PartKind::antenna) {
    weigh_as_antenna(limb, against);
  } else {
    against.add(Clue::against_artist);
  }
  return against;
}

}  // namespace pinion::fitting
