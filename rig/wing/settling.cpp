#include "rig/wing/settling.h"

namespace pinion {
namespace {

std::vector<Blade> settle(Fan& fan, const PosedArm& posed, float fold, Stack& stack) {
  const Fan::Dials dials = Fan::dials_at(fold);
  std::vector<Blade> blades;
  for (Fan::Feather& feather : fan.feathers) {
    const Blade& blade = blades.emplace_back(stack.lay(fan.wanted(feather, posed, dials, Vec3(0))));
    (fold > 0 ? feather.seat.folded : feather.seat.spread) = feather.seat.pose_for(fan.arm, posed, blade);
  }
  return blades;
}

}  // namespace

std::vector<Blade> settle_tail(Fan& tail, const Trunk& trunk) {
  const PosedArm posed = PosedArm::at_rest(tail.arm);
  const Stack::Ground rump{.trunk = &trunk, .is_rump = true, .size = tail.ground.size};
  Stack stack;
  stack.start(rump);
  settle(tail, posed, 0, stack);
  stack.start(rump);
  return settle(tail, posed, kFullFold, stack);
}

void settle_wing(Fan& wing, const Fold& fold, std::span<const Blade> closed_tail) {
  wing.closed_tail_tip = tail_tip(closed_tail);
  Stack stack;
  wing.start_stack(stack, kFullFold, 1, closed_tail);
  settle(wing, fold.folded_arm(), kFullFold, stack);
}

}  // namespace pinion
