#include "rig/common/anatomy/shape/role_costs.h"

// Each line is one piece of evidence: its greatest cost, times a ramp over the values at which it starts to count
// against the role and at which it counts in full.
namespace pinion::fitting {
namespace {

constexpr float kNever = 30;

// Long, narrow feathers and ribbons that trail behind.
float plume_likeness(const LimbTraits& limb) {
  return ramp(limb.roundness, 0.5F, 0.3F) * ramp(limb.headward, -0.5F, -0.8F) * ramp(limb.stoutness, 0.11F, 0.06F) *
         ramp(limb.area, 0.22F, 0.12F);
}

// A pair that holds most of the skin is more likely a head and a tail.
float bulk_cost(const LimbTraits& limb) {
  return 6 * ramp(limb.area, 0.42F, 0.62F) * ramp(limb.stoutness, 0.08F, 0.14F);
}

float leg_cost(const LimbTraits& limb, Habits habits) {
  const float standing = habits.flies ? 0.25F : 1;
  const float aloft = 7 * ramp(limb.clearance, 0.15F, 0.6F);
  const float raised = habits.slender ? 0 : 4 * ramp(limb.drop, 0.15F, 0);
  const float flat = 5 * ramp(limb.roundness, 0.45F, 0.15F);
  const float on_back = 6 * ramp(limb.dorsal, habits.slender ? 0.5F : 0, habits.slender ? 0.9F : 0.6F);
  const float tiny = 4 * ramp(limb.length, 0.07F, 0.03F);
  const float stout = habits.slender ? 3 * ramp(limb.stoutness, 0.12F, 0.3F) : 0;
  const float on_face = habits.slender ? 0 : 4 * ramp(limb.share, 0.82F, 0.95F);
  const float columnar = habits.slender ? 1.5F * standing * ramp(limb.outward, 0.35F, 0.1F) : 0;
  const float claw = habits.slender ? 2 * ramp(limb.club, 1.3F, 1.8F) : 0;
  return standing * (aloft + raised) + claw + columnar + bulk_cost(limb) + flat + on_back + tiny + stout + on_face;
}

float arm_cost(const LimbTraits& limb, Habits habits) {
  const float stands = habits.slender ? 0 : 3 * ramp(limb.clearance, 0.15F, 0.03F);
  const float flat = 5 * ramp(limb.roundness, 0.5F, 0.15F);
  const float tiny = 5 * ramp(limb.length, 0.1F, 0.04F);
  const float on_head = habits.slender ? 0
                                       : 5 * limb.on_head * ramp(limb.share, 0.72F, 0.85F) *
                                             ramp(std::max(limb.dorsal, limb.headward), 0, 0.5F);
  const float no_claw = habits.slender ? 3 * ramp(limb.club, 1.3F, 0.9F) + 4 * ramp(limb.length, 0.3F, 0.15F) : 0;
  const float on_back = 3 * ramp(limb.dorsal, 0.5F, 0.9F);
  return stands + flat + tiny + on_head + no_claw + on_back + bulk_cost(limb);
}

float wing_cost(const LimbTraits& limb) {
  const float round = 6 * ramp(limb.roundness, 0.45F, 0.8F);
  const float stubby = 4 * ramp(limb.span, 0.35F, 0.12F);
  const float small = 3 * ramp(limb.area, 0.08F, 0.02F);
  const float on_belly = 3 * ramp(limb.dorsal, -0.4F, -0.9F);
  const float on_end = 4 * ramp(limb.share, 0.82F, 0.95F) + 4 * ramp(limb.share, 0.25F, 0.1F);
  return round + stubby + small + on_belly + on_end + 3 * plume_likeness(limb);
}

float fin_cost(const LimbTraits& limb) {
  const float round = 4 * ramp(limb.roundness, 0.55F, 0.85F);
  const float long_as_a_wing = 3 * ramp(limb.span, 0.3F, 0.55F);
  const float on_back = 3 * ramp(limb.dorsal, 0.4F, 0.9F);
  const float tiny = 2 * ramp(limb.length, 0.06F, 0.03F);
  const float on_face = 4 * ramp(limb.share, 0.86F, 0.95F);
  const float hind_leg =
      2 * ramp(limb.share, 0.6F, 0.5F) * ramp(limb.drop, 0.5F, 0.8F) * ramp(limb.length, 0.07F, 0.12F);
  return round + long_as_a_wing + on_back + tiny + on_face + hind_leg;
}

float tentacle_cost(const LimbTraits& limb) {
  const float blunt = 0.6F * ramp(limb.taper, 1.8F, 1.1F);
  const float along_the_body = 1.2F * ramp(limb.share, 0.3F, 0.6F);
  const float headward = 0.8F * ramp(limb.headward, 0, 0.6F);
  return blunt + along_the_body + headward;
}

// An ear or a feeler is less of a surprise than an ornament, and is even evidence of a head.
float ear_cost(const LimbTraits& limb) {
  const float antler = 3 * ramp(limb.stoutness, 0.1F, 0.06F);
  const float on_snout = 2 * ramp(limb.share, 0.93F, 0.97F) * ramp(limb.roundness, 0.6F, 0.85F);
  return ornament_cost(limb) / 2 + 6 * (1 - limb.on_head) + on_snout + antler + 2 * ramp(limb.length, 0.05F, 0.03F) -
         0.7F;
}

float antenna_cost(const LimbTraits& limb) {
  const float stout = 2 * ramp(limb.stoutness, 0.25F, 0.45F);
  const float stands = 3 * ramp(limb.clearance, 0.25F, 0.08F) * ramp(limb.length, 0.2F, 0.4F);
  return ornament_cost(limb) / 3 + 6 * ramp(limb.share, 0.8F, 0.65F) + stout + stands - 0.1F;
}

}  // namespace

float ornament_cost(const LimbTraits& limb) {
  if (limb.marked) return kNever;
  const float bulk = std::min(16 * std::max(limb.length - 0.04F, 0.F) + 20 * limb.area, 12.F);
  const float horn = 0.75F * limb.on_head * ramp(limb.area, 0.3F, 0.15F) * ramp(limb.clearance, 0.1F, 0.3F);
  const float plate = 0.8F * ramp(limb.dorsal, 0.4F, 0.8F) * ramp(limb.length, 0.35F, 0.2F);
  const float tail_fan = 0.7F * ramp(limb.share, 0.25F, 0.12F) * ramp(limb.roundness, 0.6F, 0.35F);
  const float stands = 2 * ramp(limb.clearance, 0.2F, 0.05F) * ramp(limb.drop, 0.2F, 0.5F);
  return bulk * (1 - std::max({horn, plate, tail_fan, 0.85F * plume_likeness(limb)})) + stands;
}

float role_cost(const LimbTraits& limb, PartKind role, Habits habits) {
  if (limb.marked) return role == limb.marked ? 0 : kNever;
  switch (role) {
    case PartKind::leg:
      return leg_cost(limb, habits);
    case PartKind::arm:
      return arm_cost(limb, habits);
    case PartKind::wing:
      return wing_cost(limb);
    case PartKind::fin:
      return fin_cost(limb);
    case PartKind::tentacle:
      return tentacle_cost(limb);
    case PartKind::ear:
      return ear_cost(limb);
    case PartKind::antenna:
      return antenna_cost(limb);
    default:
      return kNever;
  }
}

}  // namespace pinion::fitting
