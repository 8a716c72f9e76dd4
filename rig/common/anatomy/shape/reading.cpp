#include "rig/common/anatomy/shape/reading.h"

#include "rig/common/anatomy/shape/facing.h"
#include "rig/common/anatomy/shape/role_costs.h"

namespace pinion::fitting {
namespace {

constexpr float kAsymmetryCost = 100;  // for each share of the diagonal: a walking pose has about 0.01
constexpr float kMostWindingCost = 2;
constexpr float kMismatchCost = 0.25F;  // for each squared standard deviation of a long pair
constexpr float kMisfitCost = 200;      // for each size by which an axis serves the skin worse than the best does
constexpr float kStrayTipCost = 14;     // for each size that a tip stands out from the axis
constexpr float kFreeStray = 0.06F;     // sizes
constexpr float kMostStrayCost = 5;
constexpr float kNotUprightCost = 4.5F;  // up is not +Y: the file has other axes, or the creature swims or dives
constexpr float kOffAxisCost = 0.5F;     // and is along no axis at all
constexpr float kPitchSpread = 12;       // degrees beyond the template's range that cost 1
constexpr float kFreePitchSpread = 30;   // degrees from the template's own that cost 1, where up is not given
constexpr float kMostPitchCost = 8;
constexpr int kUsualTentacles = 8;
constexpr float kMissingTentacleCost = 2.5F;
constexpr float kTailShapeCost = 1.5F;
constexpr float kHeadlessCost = 3;  // its front is no thicker than a limb
constexpr float kStoutSerpentCost = 2;
constexpr float kWidestMargin = 7;  // readings that cost this much more than the best are dropped
constexpr float kSameUpCosine = 0.99F;
constexpr int kUpSteps = 24;
constexpr float kEndShares = 0.2F;

float mirror_cost(const BodySurface& body, const LimbLayout& layout) {
  // A snake winds far from any plane.
  float cost = std::min(kAsymmetryCost * layout.asymmetry, layout.sets.empty() ? kMostWindingCost : kInfinity);
  for (const LimbSet& set : layout.sets)
    cost += kMismatchCost * set.mismatch * ramp(set.limbs[0].length / body.size, 0.05F, 0.3F);
  return cost;
}

float stray_cost(const BodySurface& body, const LimbLayout& layout, const BodyAxis& axis) {
  float cost = 0;
  for (const Protrusion& protrusion : body.protrusions) {
    if (layout.set_of[protrusion.tip] >= 0) continue;
    const Vec3 tip = body.position(protrusion.tip);
    const float along = axis.line.distance_nearest(tip);
    const float radius = axis.radius(along / axis.length());
    // A limb that is tucked against the trunk stands out only along the surface.
    const float detour = (protrusion.distances[axis.ends[0]] + protrusion.distances[axis.ends[1]] - axis.apart) / 2;
    const float beyond = std::max(distance(tip, axis.line.at(along)) - radius, detour - kPi / 2 * radius);
    // Crests, dorsal fins and plumes are common, and flat.
    const Ring& ring = protrusion.ring_at(std::min(beyond, protrusion.prominence) / 2);
    const float flesh = mix(0.3F, 1.F, ramp(ring.thickness / (2 * ring.radius + 1e-20F), 0.3F, 0.6F));
    cost += flesh * std::clamp(kStrayTipCost * (std::min(beyond, protrusion.prominence) / body.size - kFreeStray), 0.F,
                               kMostStrayCost);
  }
  return cost;
}

struct UpChoice {
  Vec3 up;
  float cost;
};

// Directions in the plane of symmetry, cheapest first.
std::vector<UpChoice> up_choices(Vec3 normal, const FitHints& hints) {
  const Vec3 first = unit_or(flattened(kY, normal), any_perpendicular(normal));
  std::vector<UpChoice> choices;
  for (int step = 0; step < (hints.stands_up ? 1 : kUpSteps); ++step) {
    const Vec3 up = angleAxis(2 * kPi * static_cast<float>(step) / kUpSteps, normal) * first;
    const bool is_on_axis = std::max({std::abs(up.x), std::abs(up.y), std::abs(up.z)}) > kSameUpCosine;
    const float turned = (hints.stands_up ? 10 : 1) * kNotUprightCost + (is_on_axis ? 0 : kOffAxisCost);
    choices.push_back({up, up.y > kSameUpCosine ? 0 : turned});
  }
  std::ranges::stable_sort(choices, {}, &UpChoice::cost);
  return choices;
}

float pitch_cost(const BodyTemplate& plan, float pitch, bool is_up_given) {
  const float beyond = std::max({plan.pitch.x - pitch, pitch - plan.pitch.y, 0.F});
  const std::vector<Vec3> spine = plan.typical(plan.pieces.front().part);
  const Vec3 rise = spine.back() - spine.front();
  const float unusual = is_up_given ? 0 : square((pitch - degrees(std::atan2(rise.y, rise.z))) / kFreePitchSpread);
  return std::min(square(beyond / kPitchSpread), kMostPitchCost + beyond / kPitchSpread) + unusual;
}

// How ill the trunk and tail suit the template, whatever the limbs are.
float build_cost(const BodyTemplate& plan, const BodyAxis& axis) {
  float roundness = 0;
  for (const float share : {0.05F, 0.1F, 0.15F})
    roundness += axis.thickness(share) / (2 * axis.radius(share) + 1e-20F) / 3;
  const float flatness = 2 * ramp(roundness, 0.7F, 0.35F) - 1;
  const bool is_limbless =
      std::ranges::none_of(plan.pieces, [&](const auto& piece) { return is_limb_piece(plan, piece); });
  const float stout = is_limbless ? ramp(axis.length() / std::ranges::max(axis.radii), 16, 8) : 0;
  const float head = std::ranges::max(std::span(axis.thicknesses).last(axis.thicknesses.size() / 4));
  const float headless = ramp(head / std::max(std::ranges::max(axis.thicknesses), 1e-20F), 0.3F, 0.15F);
  return kHeadlessCost * headless + plan.rarity + kTailShapeCost * std::max(-plan.flat_tail * flatness, 0.F) +
         kStoutSerpentCost * stout;
}

RoleAssignment radial_roles(std::span<const LimbTraits> sets) {
  RoleAssignment assignment{.cost =
                                kMissingTentacleCost * static_cast<float>(std::max(kUsualTentacles - count(sets), 0))};
  for (const LimbTraits& set : sets) {
    const PartKind kind = set.marked.value_or(PartKind::tentacle);
    assignment.roles.push_back({kind, -1, role_cost(set, kind, {})});
    assignment.cost += assignment.roles.back().cost;
  }
  return assignment;
}

bool is_major(PartKind kind) { return kind != PartKind::ear && kind != PartKind::antenna; }

// Whether two readings give the same skeleton, but for its names and its lesser parts.
bool tell_the_same(const Reading& a, const Reading& b) {
  const auto agrees_with = [](const Reading& one, const Reading& other) {
    for (int s = 0; s < count(one.roles); ++s) {
      const std::optional<PartKind> kind = one.roles[s].kind;
      if (kind && is_major(*kind) && other.role_at(one.layout->sets[s].limbs[0].protrusion->tip) != kind) return false;
    }
    return other.axis->shares[one.axis->ends[1]] > other.axis->shares[one.axis->ends[0]];
  };
  return (!a.has_front() || dot(a.left, b.left) > 0) && agrees_with(a, b) && agrees_with(b, a);
}

// Keeps the cheapest of the readings that tell the same, in order of cost.
class ReadingList {
 public:
  float bound() const { return readings_.empty() ? kInfinity : readings_.front().costs.total() + kWidestMargin; }

  void offer(const Reading& reading) {
    const float cost = reading.costs.total();
    const auto is_better = [&](const Reading& other) {
      return other.costs.total() <= cost && tell_the_same(other, reading);
    };
    if (!(cost < bound()) || std::ranges::any_of(readings_, is_better)) return;
    std::erase_if(readings_, [&](const Reading& other) { return tell_the_same(other, reading); });
    readings_.insert(std::ranges::find_if(readings_, [&](const Reading& other) { return other.costs.total() > cost; }),
                     reading);
    const float limit = bound();
    std::erase_if(readings_, [&](const Reading& other) { return other.costs.total() > limit; });
  }

  std::vector<Reading> take() { return std::move(readings_); }

 private:
  std::vector<Reading> readings_;
};

// Tries each template on a reading that has its layout, axis and directions.
void try_plans(const BodySurface& body, Reading reading, const EndCues& ends, std::span<const BodyTemplate> plans,
               bool mixes, ReadingList& list) {
  const Vec3 along = trunk_direction(*reading.axis);
  // From -90 to 270, so that leaning back passes 90 smoothly.
  const float pitch = 90 - degrees(std::atan2(dot(along, reading.forward()), dot(along, reading.up)));
  const float up_cost = reading.costs.stance;
  for (const BodyTemplate& plan : plans) {
    if (reading.layout->radial && plan.first(PartKind::tentacle) == nullptr) continue;
    reading.plan = &plan;
    reading.costs.stance = up_cost + pitch_cost(plan, pitch, up_cost == 0);
    reading.costs.roles = 0;
    reading.costs.facing = 0;
    const float spare = list.bound() - reading.costs.total();
    if (spare <= 0) continue;
    if (reading.traits.empty())
      reading.traits = limb_traits(body, *reading.layout, *reading.axis, reading.left, reading.up);
    RoleAssignment assignment =
        reading.layout->radial ? radial_roles(reading.traits) : assign_roles(reading.traits, plan, mixes, spare);
    if (std::isinf(assignment.cost)) continue;
    reading.roles = std::move(assignment.roles);
    reading.costs.roles = assignment.cost + build_cost(plan, *reading.axis);
    reading.costs.facing = facing_cost(reading, ends);
    list.offer(reading);
  }
}

}  // namespace

PartKind Reading::role_at(int patch) const {
  const int set = layout->set_of[patch];
  if (set >= 0 && roles[set].kind && is_major(*roles[set].kind)) return *roles[set].kind;
  const float share = axis->shares[patch];
  return share < kEndShares ? PartKind::tail : share > 1 - kEndShares ? PartKind::neck : PartKind::spine;
}

std::vector<Reading> find_readings(const BodySurface& body, std::span<const BodyTemplate> plans, bool mixes,
                                   const FitHints& hints) {
  ReadingList list;
  for (LimbLayout& found : find_layouts(body, hints.marks)) {
    const auto layout = std::make_shared<const LimbLayout>(std::move(found));
    const std::vector<BodyAxis> axes = find_axes(body, *layout, hints.marks);
    for (const BodyAxis& axis : axes) {
      const ReadingCosts shared{mirror_cost(body, *layout),
                                kMisfitCost * (axis.misfit - axes.front().misfit) + stray_cost(body, *layout, axis)};
      Reading reading{.layout = layout, .axis = std::make_shared<const BodyAxis>(axis), .costs = shared};
      const EndCues ends = end_cues(body, *layout, axis);
      for (const auto& [up, cost] : up_choices(layout->plane.normal, hints)) {
        for (const float sign : {1.F, -1.F}) {
          reading.left = sign * layout->plane.normal;
          reading.up = up;
          reading.costs.stance = cost;
          reading.costs.mirror =
              shared.mirror + (hints.faces_forward ? 10 * kNotUprightCost * (1 - reading.forward().z) : 0);
          try_plans(body, reading, ends, plans, mixes, list);
        }
      }
    }
  }
  return list.take();
}

}  // namespace pinion::fitting
