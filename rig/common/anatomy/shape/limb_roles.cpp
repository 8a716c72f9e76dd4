#include "rig/common/anatomy/shape/limb_roles.h"

#include <numeric>

#include "rig/common/anatomy/shape/role_costs.h"

namespace pinion::fitting {
namespace {

constexpr float kMissingLimbCost = 5;
constexpr float kMissingEarCost = 2;
constexpr float kFoldedWingCost = 2;        // a perching bird's wings are often mere relief on its flanks
constexpr float kAbsentOptionCost = 0.3F;   // so that, of two templates that fit, the one that says more wins
constexpr float kExtraLimbCost = 3.5F;      // a limb that the template lacks, as on a centaur or a winged horse
constexpr float kRepeatedExtraCost = 0.5F;  // each further leg, as on a centipede
constexpr float kLimbOnSwimmerCost = 2;     // in its place, on a plan with no legs
constexpr float kArmBehindLegCost = 5;
constexpr float kWingBehindLegsCost = 3;
constexpr float kWingAheadOfLegsCost = 3;  // ahead of forelegs, a broad flap is an ear or a frill
constexpr float kPlaceSpread = 0.22F;      // of the axis: between a limb's place and the template's
constexpr float kMostPlaceCost = 2.5F;
constexpr float kFinSpanSpread = 0.6F;    // in the logarithm of its length
constexpr float kSamePlace = 0.06F;       // of the axis: limbs this near may be in either order
constexpr int kMostSearchSteps = 20'000;  // the cheapest choices come first, so the rest seldom matter
constexpr std::array kExtraKinds{PartKind::leg, PartKind::arm, PartKind::wing, PartKind::fin};

// A branch-and-bound search that gives the sets their roles from front to back.
class RoleSearch {
 public:
  RoleSearch(std::span<const LimbTraits> sets, const BodyTemplate& plan, bool mixes, float bound)
      : sets_(sets), plan_(plan), order_(sets.size()), trial_(sets.size()), taken_(plan.pieces.size(), false) {
    best_.cost = bound;
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::stable_sort(order_, std::greater(), [&](int s) { return sets[s].share; });
    const auto is_winged = [](const LimbTraits& set) { return role_cost(set, PartKind::wing, {}) < 1; };
    const BodyTemplate::Piece* wing = plan.first(PartKind::wing);
    const Habits habits{wing != nullptr && std::ranges::any_of(sets, is_winged), plan.slender};
    for (const int s : order_) choices_.push_back(choices_for(sets[s], habits, mixes));
    least_after_.assign(sets.size() + 1, 0);
    for (int i = count(sets) - 1; i >= 0; --i) least_after_[i] = least_after_[i + 1] + choices_[i].front().cost;
  }

  RoleAssignment run() {
    search(0, 0);
    return found_ ? best_ : RoleAssignment();
  }

 private:
  // Cheapest first.
  std::vector<LimbRole> choices_for(const LimbTraits& set, Habits habits, bool mixes) const {
    const float ornament = ornament_cost(set);
    std::vector<LimbRole> choices{{.cost = ornament}};
    for (int p = 0; p < count(plan_.pieces); ++p) {
      const BodyTemplate::Piece& piece = plan_.pieces[p];
      if (!is_limb_piece(plan_, piece)) continue;
      const float beyond = std::max({piece.place.x - set.share, set.share - piece.place.y, 0.F});
      const float misplaced = std::min(square(beyond / kPlaceSpread) / 2, kMostPlaceCost);
      // No pose changes a fin's length, which alone tells a ray from a shark.
      const float misshapen = piece.part.kind == PartKind::fin
                                  ? std::min(square(std::log(set.span / piece.span) / kFinSpanSpread) / 2, 1.F)
                                  : 0;
      const float cost = role_cost(set, piece.part.kind, habits) + misplaced + misshapen;
      if (cost < ornament + absence_cost(piece)) choices.push_back({piece.part.kind, p, cost});
    }
    for (const PartKind kind : kExtraKinds) {
      const float cost = role_cost(set, kind, habits) +
                         (plan_.first(PartKind::leg) != nullptr ? kRepeatedExtraCost : kLimbOnSwimmerCost);
      if (mixes && !set.marked && cost < ornament) choices.push_back({kind, -1, cost});
    }
    if (set.marked) choices.push_back({set.marked, -1, kRepeatedExtraCost});
    std::ranges::stable_sort(choices, {}, &LimbRole::cost);
    return choices;
  }

  float absence_cost(const BodyTemplate::Piece& piece) const {
    if (piece.part.kind == PartKind::ear || piece.part.kind == PartKind::antenna)
      return piece.optional ? 0 : kMissingEarCost;
    return piece.optional ? kAbsentOptionCost : kMissingLimbCost;
  }

  // The cost of this role after those that the sets ahead of it have.
  float order_cost(int index, const LimbRole& role) const {
    float cost = 0;
    bool is_first_extra = role.kind && role.piece < 0;
    for (const int s : std::span(order_).first(index)) {
      const LimbRole& ahead = trial_[s];
      const bool is_well_ahead = sets_[s].share > sets_[order_[index]].share + kSamePlace;
      if (ahead.kind == role.kind && ahead.piece > role.piece && role.piece >= 0) return kInfinity;
      if (ahead.kind == role.kind && ahead.piece < 0 && role.kind == PartKind::leg) is_first_extra = false;
      if (ahead.kind == PartKind::leg && role.kind == PartKind::arm && is_well_ahead) cost = kArmBehindLegCost;
    }
    return cost + (is_first_extra ? kExtraLimbCost : 0);
  }

  float closing_cost() const {
    float hindmost_leg = kInfinity;
    float foremost_leg = -kInfinity;
    float foremost_wing = -kInfinity;
    for (int s = 0; s < count(sets_); ++s) {
      if (trial_[s].kind == PartKind::leg) hindmost_leg = std::min(hindmost_leg, sets_[s].share);
      if (trial_[s].kind == PartKind::leg) foremost_leg = std::max(foremost_leg, sets_[s].share);
      if (trial_[s].kind == PartKind::wing) foremost_wing = std::max(foremost_wing, sets_[s].share);
    }
    const bool has_both = std::isfinite(hindmost_leg) && std::isfinite(foremost_wing);
    float cost = has_both && foremost_wing + kSamePlace < hindmost_leg ? kWingBehindLegsCost : 0;
    if (has_both && foremost_leg > hindmost_leg && foremost_wing > foremost_leg + kSamePlace)
      cost += kWingAheadOfLegsCost;
    const auto is_rib = [](const BodyTemplate::Piece& piece) {
      return piece.part.kind == PartKind::digit && !piece.optional;
    };
    const bool may_fold = std::isfinite(hindmost_leg) && std::ranges::none_of(plan_.pieces, is_rib);
    for (int p = 0; p < count(plan_.pieces); ++p) {
      const BodyTemplate::Piece& piece = plan_.pieces[p];
      if (taken_[p] || !is_limb_piece(plan_, piece)) continue;
      cost += piece.fan && may_fold ? kFoldedWingCost : absence_cost(piece);
    }
    return cost;
  }

  void search(int index, float cost) {
    if (cost + least_after_[index] >= best_.cost || ++steps_ > kMostSearchSteps) return;
    if (index == count(order_)) {
      const float total = cost + closing_cost();
      if (total >= best_.cost) return;
      best_ = {trial_, total};
      found_ = true;
      return;
    }
    for (const LimbRole& role : choices_[index]) {
      if (role.piece >= 0 && taken_[role.piece]) continue;
      trial_[order_[index]] = role;
      if (role.piece >= 0) taken_[role.piece] = true;
      search(index + 1, cost + role.cost + order_cost(index, role));
      if (role.piece >= 0) taken_[role.piece] = false;
    }
  }

  std::span<const LimbTraits> sets_;
  const BodyTemplate& plan_;
  std::vector<int> order_;                      // the sets from front to back
  std::vector<std::vector<LimbRole>> choices_;  // in that order
  std::vector<float> least_after_;              // the least that the sets from each on can cost
  std::vector<LimbRole> trial_;
  std::vector<bool> taken_;  // for each piece
  RoleAssignment best_;
  int steps_ = 0;
  bool found_ = false;
};

}  // namespace

RoleAssignment assign_roles(std::span<const LimbTraits> sets, const BodyTemplate& plan, bool mixes, float bound) {
  return RoleSearch(sets, plan, mixes, bound).run();
}

bool is_limb_piece(const BodyTemplate& plan, const BodyTemplate::Piece& piece) {
  const PartKind kind = piece.part.kind;
  if (kind == PartKind::digit || kind == PartKind::jaw || kind == PartKind::eye) return false;
  return !piece.part.parent.empty() && &piece != plan.first(PartKind::neck) && &piece != plan.first(PartKind::tail);
}

}  // namespace pinion::fitting
