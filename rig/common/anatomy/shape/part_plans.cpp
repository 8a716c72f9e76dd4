#include "rig/common/anatomy/shape/part_plans.h"

#include <numeric>

namespace pinion::fitting {
namespace {

constexpr float kOnPlane = 0.15F;  // of a lone limb's length: a tip this near the plane of symmetry has no side

// The template that lends each role to the plans that lack it.
const BodyTemplate::Piece* lent_piece(PartKind kind, const BodyTemplate*& lender) {
  for (const char* name : {"theropod", "bird", "fish", "octopus", "insect"}) {
    lender = find_by_name(bundled_templates(), name);
    if (const BodyTemplate::Piece* piece = lender->first(kind)) return piece;
  }
  throw Error("a limb cannot be marked as a {}", kPartNames[static_cast<int>(kind)]);
}

void rename(Part& part, const std::string& name) {
  part.id = name + suffix_of(part.side);
  for (int g = 0; g < count(part.labels); ++g) part.labels[g] = fmt::format("{}_{}", name, g + 1);
  part.labels.back() = name + "_tip";
}

PartPlan borrowed_plan(const Reading& reading, PartKind kind, float share) {
  const BodyTemplate* lender = reading.plan;
  const BodyTemplate::Piece* piece = lender->first(kind);
  if (piece == nullptr) piece = lent_piece(kind, lender);
  PartPlan plan = plan_of(*lender, *piece);
  const bool is_on_head = kind == PartKind::ear || kind == PartKind::antenna;
  const Part& parent = is_on_head ? reading.plan->first(PartKind::neck)->part : reading.plan->pieces.front().part;
  plan.piece.part.parent = parent.id;
  const bool is_fore = kind != PartKind::tentacle && (kind != PartKind::leg || share > 0.5F);
  plan.piece.part.attach = is_fore ? count(parent.guides) - 2 : 0;
  return plan;
}

bool clashes(const Part& part, const BodyTemplate& plan, std::span<const std::optional<PartPlan>> others,
             bool with_template) {
  const auto clashes_with = [&](const Part& other) {
    return &other != &part && (other.id == part.id || (other.side == part.side &&
                                                       std::ranges::any_of(part.labels, [&](const std::string& label) {
                                                         return contains(other.labels, label);
                                                       })));
  };
  return (with_template &&
          std::ranges::any_of(plan.pieces, [&](const auto& piece) { return clashes_with(piece.part); })) ||
         std::ranges::any_of(others, [&](const auto& other) { return other && clashes_with(other->piece.part); });
}

Side side_of(const Reading& reading, const LimbSet& set) {
  if (count(set.limbs) > 1) return Side::left;
  const Limb& limb = set.limbs.front();
  const float aside =
      dot(mix(limb.base, limb.tip, 0.5F) - reading.axis->at(reading.axis->share_of(limb)), reading.left);
  if (!reading.layout->radial && std::abs(aside) < kOnPlane * limb.length) return Side::centre;
  return aside < 0 ? Side::right : Side::left;
}

}  // namespace

PartPlan plan_of(const BodyTemplate& plan, const BodyTemplate::Piece& piece) {
  return {piece, plan.typical(piece.part)};
}

std::vector<std::optional<PartPlan>> plan_parts(const Reading& reading) {
  std::vector<int> order(reading.roles.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](int s) {
    return reading.layout->radial ? dot(reading.layout->sets[s].limbs[0].tip, reading.forward())
                                  : reading.traits[s].share;
  });
  // One limb too many of a kind that is counted, and they are all numbered afresh.
  const auto is_renumbered = [&](PartKind kind) {
    return (kind == PartKind::leg || kind == PartKind::tentacle) &&
           std::ranges::any_of(reading.roles,
                               [&](const LimbRole& role) { return role.kind == kind && role.piece < 0; });
  };
  std::vector<std::optional<PartPlan>> plans(order.size());
  for (const int s : order) {
    const LimbRole& role = reading.roles[s];
    if (!role.kind) continue;
    PartPlan& plan = plans[s].emplace(role.piece >= 0 ? plan_of(*reading.plan, reading.plan->pieces[role.piece])
                                                      : borrowed_plan(reading, *role.kind, reading.traits[s].share));
    Part& part = plan.piece.part;
    const std::string name = part.id.substr(0, part.id.size() - std::string_view(suffix_of(part.side)).size());
    part.side = side_of(reading, reading.layout->sets[s]);
    part.id = name + suffix_of(part.side);
    const bool afresh = is_renumbered(*role.kind);
    if (role.piece >= 0 && !afresh) continue;
    const std::string kind = kPartNames[static_cast<int>(*role.kind)];
    if (afresh) rename(part, kind + "_1");
    for (int number = 2; clashes(part, *reading.plan, plans, !afresh); ++number)
      rename(part, fmt::format("{}_{}", kind, number));
  }
  return plans;
}

}  // namespace pinion::fitting
