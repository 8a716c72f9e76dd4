#include "rig/common/anatomy/shape/limb_roles.h"

#include <numeric>

#include "rig/common/anatomy/shape/role_costs.h"

namespace pinion::fitting {
namespace {

constexpr float kFarthestPlace = 0.492F;  // of the axis: a limb this far from the template's place is wholly misplaced
constexpr float kFinSpanSpread = 0.6F;    // in the logarithm of its length
constexpr float kSamePlace = 0.06F;       // of the axis: limbs this near may be in either order
constexpr int kMostSearchSteps = 20'000;  // the cheapest choices come first, so the rest seldom matter
constexpr std::array kExtraKinds{PartKind::leg, PartKind::arm, PartKind::wing, PartKind::fin};

void weigh_absence(const BodyTemplate::Piece& piece, Evidence& against) {
  if (piece.part.kind == PartKind::ear || piece.part.kind == PartKind::antenna) {
    against.add(Clue::missing_ear, piece.optional ? 0 : 1);
  } else {
    against.add(piece.optional ? Clue::absent_option : Clue::missing_limb);
  }
}

// A branch-and-bound search that gives the sets their roles from front to back.
class RoleSearch {
 public:
  RoleSearch(std::span<const LimbTraits> sets, const BodyTemplate& plan, bool mixes, float bound)
      : sets_(sets),
        plan_(plan),
        order_(sets.size()),
        trial_(sets.size()),
        taken_(plan.pieces.size(), false),
        bound_(bound) {
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::stable_sort(order_, std::greater(), [&](int s) { return sets[s].share; });
    const auto is_winged = [](const LimbTraits& set) { return role_evidence(set, PartKind::wing, {}).cost() < 1; };
    habits_ = {plan.first(PartKind::wing) != nullptr && std::ranges::any_of(sets, is_winged), plan.slender};
    for (const int s : order_) choices_.push_back(choices_for(sets[s], mixes));
    least_after_.assign(sets.size() + 1, 0);
    for (int i = count(sets) - 1; i >= 0; --i) least_after_[i] = least_after_[i + 1] + choices_[i].front().cost;
  }

  std::optional<RoleAssignment> run() {
    search(0, 0);
    if (!best_) return std::nullopt;
    trial_ = best_->roles;
    for (int index = 0; index < count(order_); ++index) {
      const LimbRole& role = trial_[order_[index]];
      best_->evidence.add(choice_evidence(sets_[order_[index]], role.kind, role.piece));
      best_->evidence.add(order_evidence(index, role));
    }
    return best_;
  }

 private:
  Evidence choice_evidence(const LimbTraits& set, std::optional<PartKind> kind, int piece_number) const {
    Evidence against = role_evidence(set, kind, habits_);
    if (piece_number >= 0) {
      const BodyTemplate::Piece& piece = plan_.pieces[piece_number];
      const float beyond = std::max({piece.place.x - set.share, set.share - piece.place.y, 0.F});
      against.add(Clue::misplaced, saturate(square(beyond / kFarthestPlace)));
      // No pose changes a fin's length, which alone tells a ray from a shark.
      if (kind == PartKind::fin)
        against.add(Clue::odd_fin_span, std::min(square(std::log(set.span / piece.span) / kFinSpanSpread) / 2, 1.F));
    } else if (kind) {
      against.add(set.marked || plan_.first(PartKind::leg) != nullptr ? Clue::extra_limb : Clue::limb_on_swimmer);
    }
    return against;
  }

  // Cheapest first.
  std::vector<LimbRole> choices_for(const LimbTraits& set, bool mixes) const {
    const auto choice = [&](std::optional<PartKind> kind, int piece) {
      return LimbRole{kind, piece, choice_evidence(set, kind, piece).cost()};
    };
    const LimbRole ornament = choice(std::nullopt, -1);
    std::vector<LimbRole> choices{ornament};
    for (int p = 0; p < count(plan_.pieces); ++p) {
      if (!is_limb_piece(plan_, plan_.pieces[p])) continue;
      Evidence absence;
      weigh_absence(plan_.pieces[p], absence);
      const LimbRole role = choice(plan_.pieces[p].part.kind, p);
      if (role.cost < ornament.cost + absence.cost()) choices.push_back(role);
    }
    for (const PartKind kind : kExtraKinds) {
      const LimbRole role = choice(kind, -1);
      if (mixes && !set.marked && role.cost < ornament.cost) choices.push_back(role);
    }
    if (set.marked) choices.push_back(choice(set.marked, -1));
    std::ranges::stable_sort(choices, {}, &LimbRole::cost);
    return choices;
  }

  // The template's limbs of one kind are taken from front to back, and each once.
  bool is_open(int index, const LimbRole& role) const {
    return role.piece < 0 || std::ranges::none_of(
                                 std::span(order_).first(index),
                                 [&](int s) { return trial_[s].kind == role.kind && trial_[s].piece >= role.piece; });
  }

  // Against this role, after those that the sets ahead of it have.
  Evidence order_evidence(int index, const LimbRole& role) const {
    bool is_first_extra = role.kind && role.piece < 0;
    bool is_behind_leg = false;
    for (const int s : std::span(order_).first(index)) {
      if (trial_[s].kind != PartKind::leg) continue;
      if (trial_[s].piece < 0 && role.kind == PartKind::leg) is_first_extra = false;
      if (sets_[s].share > sets_[order_[index]].share + kSamePlace) is_behind_leg = true;
    }
    Evidence against;
    if (is_first_extra) against.add(Clue::extra_kind);
    if (is_behind_leg && role.kind == PartKind::arm) against.add(Clue::arm_behind_leg);
    return against;
  }

  // Against all the roles together.
  Evidence closing_evidence() const {
    float hindmost_leg = kInfinity;
    float foremost_leg = -kInfinity;
    float foremost_wing = -kInfinity;
    for (int s = 0; s < count(sets_); ++s) {
      if (trial_[s].kind == PartKind::leg) hindmost_leg = std::min(hindmost_leg, sets_[s].share);
      if (trial_[s].kind == PartKind::leg) foremost_leg = std::max(foremost_leg, sets_[s].share);
      if (trial_[s].kind == PartKind::wing) foremost_wing = std::max(foremost_wing, sets_[s].share);
    }
    Evidence against;
    const bool has_both = std::isfinite(hindmost_leg) && std::isfinite(foremost_wing);
    if (has_both && foremost_wing + kSamePlace < hindmost_leg) against.add(Clue::wing_behind_legs);
    if (has_both && foremost_leg > hindmost_leg && foremost_wing > foremost_leg + kSamePlace)
      against.add(Clue::wing_ahead_of_legs);
    // Legs may dangle only if the pair that looks like wings was taken for them.
    for (int s = 0; s < count(sets_) && habits_.flies && std::isinf(foremost_wing); ++s) {
      if (trial_[s].kind != PartKind::leg) continue;
      against.add(role_evidence(sets_[s], PartKind::leg, habits_), -1);
      against.add(role_evidence(sets_[s], PartKind::leg, {.slender = habits_.slender}));
    }
    const auto is_rib = [](const BodyTemplate::Piece& piece) {
      return piece.part.kind == PartKind::digit && !piece.optional;
    };
    const bool may_fold = std::isfinite(hindmost_leg) && std::ranges::none_of(plan_.pieces, is_rib);
    for (int p = 0; p < count(plan_.pieces); ++p) {
      const BodyTemplate::Piece& piece = plan_.pieces[p];
      if (taken_[p] || !is_limb_piece(plan_, piece)) continue;
      if (piece.fan && may_fold) {
        against.add(Clue::folded_wing);
      } else {
        weigh_absence(piece, against);
      }
    }
    return against;
  }

  void search(int index, float cost) {
    if (cost + least_after_[index] >= bound_ || ++steps_ > kMostSearchSteps) return;
    if (index == count(order_)) {
      const Evidence closing = closing_evidence();
      if (cost + closing.cost() >= bound_) return;
      bound_ = cost + closing.cost();
      best_ = {trial_, closing};
      return;
    }
    for (const LimbRole& role : choices_[index]) {
      if (!is_open(index, role)) continue;
      trial_[order_[index]] = role;
      if (role.piece >= 0) taken_[role.piece] = true;
      search(index + 1, cost + role.cost + order_evidence(index, role).cost());
      if (role.piece >= 0) taken_[role.piece] = false;
    }
  }

  std::span<const LimbTraits> sets_;
  const BodyTemplate& plan_;
  Habits habits_;
  std::vector<int> order_;                      // the sets from front to back
  std::vector<std::vector<LimbRole>> choices_;  // in that order
  std::vector<float> least_after_;              // the least that the sets from each on can cost
  std::vector<LimbRole> trial_;
  std::vector<bool> taken_;  // for each piece
  float bound_;
  std::optional<RoleAssignment> best_;  // while the search runs, with its closing evidence alone
  int steps_ = 0;
};

}  // namespace

std::optional<RoleAssignment> assign_roles(std::span<const LimbTraits> sets, const BodyTemplate& plan, bool mixes,
                                           float bound) {
  return RoleSearch(sets, plan, mixes, bound).run();
}

bool is_limb_piece(const BodyTemplate& plan, const BodyTemplate::Piece& piece) {
  const PartKind kind = piece.part.kind;
  if (kind == PartKind::digit || kind == PartKind::jaw || kind == PartKind::eye) return false;
  return !piece.part.parent.empty() && &piece != plan.first(PartKind::neck) && &piece != plan.first(PartKind::tail);
}

}  // namespace pinion::fitting
