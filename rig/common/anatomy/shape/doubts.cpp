#include "rig/common/anatomy/shape/doubts.h"

namespace pinion::fitting {
namespace {

constexpr float kCloseRival = 1;        // a rival that costs less than this more has odds of better than 1 to 3
constexpr float kIllSuited = 4;         // the cost of something rare
constexpr float kStrayCostToDoubt = 5;  // one long tip that nothing serves

}  // namespace

Doubts doubts_about(const Reading& chosen, std::span<const Reading> readings) {
  const auto cost_of = [&](Clue clue) { return chosen.evidence.amount(clue) * weight_of_clue(clue); };
  Doubts doubts{.sets = std::vector<bool>(chosen.roles.size(), false),
                .trunk = cost_of(Clue::axis_misfit) + cost_of(Clue::stray_tip) >= kStrayCostToDoubt};
  for (int s = 0; s < count(chosen.roles); ++s) {
    if (chosen.roles[s].cost < kIllSuited) continue;
    doubts.sets[s] = true;
    doubts.trunk = doubts.trunk || !chosen.roles[s].kind;
  }
  for (const Reading& rival : readings) {
    if (&rival == &chosen || rival.cost() > chosen.cost() + kCloseRival) continue;
    const bool is_turned = rival.axis->shares[chosen.axis->ends[1]] < rival.axis->shares[chosen.axis->ends[0]] ||
                           (chosen.has_front() && dot(rival.left, chosen.left) < 0);
    bool is_explained = is_turned;
    for (int s = 0; s < count(chosen.roles); ++s) {
      const int tip = chosen.layout->sets[s].limbs[0].protrusion->tip;
      if (!chosen.roles[s].kind || chosen.traits[s].marked || rival.role_at(tip) == chosen.role_at(tip)) continue;
      doubts.sets[s] = true;
      is_explained = true;
    }
    doubts.head = doubts.head || is_turned;
    doubts.trunk = doubts.trunk || !is_explained;
  }
  return doubts;
}

}  // namespace pinion::fitting
