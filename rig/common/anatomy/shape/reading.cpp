#include "rig/common/anatomy/shape/reading.h"

#include "rig/common/anatomy/shape/facing.h"
#include "rig/common/anatomy/shape/role_costs.h"

namespace pinion::fitting {
namespace {

constexpr float kHundredths = 100;
constexpr float kMostWinding = 2;         // hundredths of the diagonal
constexpr Vec2 kStrayTip{0.06F, 0.417F};  // sizes: how far a tip stands out when it starts to count, and counts in full
constexpr Vec2 kHeadAside{0.03F, 0.15F};  // the same, for the head's end from the plane of symmetry
constexpr float kPitchSpread = 12;        // degrees beyond the template's range that count as one unit
constexpr float kFreePitchSpread = 30;    // degrees from the template's own that do, where up is not given
constexpr float kMostOddPitch = 8;
constexpr float kAgainstStatedAxis = 1.5F;  // of `against_artist`, for a quarter turn or more
constexpr int kUsualTentacles = 8;
constexpr float kWidestMargin = 7;  // readings that cost this much more than the best are dropped
constexpr float kSameUpCosine = 0.99F;
constexpr int kUpSteps = 24;
constexpr float kEndShares = 0.2F;

Evidence mirror_evidence(const BodySurface& body, const LimbLayout& layout) {
  Evidence against;
  // A snake winds far from any plane.
  against.add(Clue::asymmetric,
              std::min(kHundredths * layout.asymmetry, layout.sets.empty() ? kMostWinding : kInfinity));
  for (const LimbSet& set : layout.sets)
    against.add(Clue::unlike_twins, set.mismatch * ramp(set.limbs[0].length / body.size, 0.05F, 0.3F));
  return against;
}

float stray_tips(const BodySurface& body, const LimbLayout& layout, const BodyAxis& axis) {
  float tips = 0;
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
    tips += flesh * ramp(std::min(beyond, protrusion.prominence) / body.size, kStrayTip.x, kStrayTip.y);
  }
  return tips;
}

// A snake has no plane to leave.
float head_offset(const BodySurface& body, const LimbLayout& layout, const BodyAxis& axis) {
  const float aside = std::abs(layout.plane.height(body.position(axis.ends[1]))) / body.size;
  return layout.sets.empty() || layout.radial ? 0 : ramp(aside, kHeadAside.x, kHeadAside.y);
}

struct UpChoice {
  Vec3 up;
  Evidence evidence;
};

// Directions in the plane of symmetry, cheapest first.
std::vector<UpChoice> up_choices(Vec3 normal, const FitHints& hints) {
  const Vec3 first = unit_or(flattened(kY, normal), any_perpendicular(normal));
  std::vector<UpChoice> choices;
  for (int step = 0; step < (hints.stands_up ? 1 : kUpSteps); ++step) {
    const Vec3 up = angleAxis(2 * kPi * static_cast<float>(step) / kUpSteps, normal) * first;
    const bool is_on_axis = std::max({std::abs(up.x), std::abs(up.y), std::abs(up.z)}) > kSameUpCosine;
    Evidence against;
    if (up.y <= kSameUpCosine) {
      against.add(hints.stands_up ? Clue::against_artist : Clue::not_upright, hints.stands_up ? kAgainstStatedAxis : 1);
      against.add(Clue::off_axis, is_on_axis ? 0 : 1);
    }
    choices.push_back({up, against});
  }
  std::ranges::stable_sort(choices, {}, [](const UpChoice& choice) { return choice.evidence.cost(); });
  return choices;
}

float pitch_oddity(const BodyTemplate& plan, float pitch, bool is_up_given) {
  const float beyond = std::max({plan.pitch.x - pitch, pitch - plan.pitch.y, 0.F});
  const std::vector<Vec3> spine = plan.typical(plan.pieces.front().part);
  const Vec3 rise = spine.back() - spine.front();
  const float unusual = is_up_given ? 0 : square((pitch - degrees(std::atan2(rise.y, rise.z))) / kFreePitchSpread);
  return std::min(square(beyond / kPitchSpread), kMostOddPitch + beyond / kPitchSpread) + unusual;
}

// How ill the trunk and tail suit the template, whatever the limbs are.
void weigh_build(const BodyTemplate& plan, const BodyAxis& axis, Evidence& against) {
  float roundness = 0;
  for (const float share : {0.05F, 0.1F, 0.15F})
    roundness += axis.thickness(share) / (2 * axis.radius(share) + 1e-20F) / 3;
  const float flatness = 2 * ramp(roundness, 0.7F, 0.35F) - 1;
  const bool is_limbless =
      std::ranges::none_of(plan.pieces, [&](const auto& piece) { return is_limb_piece(plan, piece); });
  const float stout = is_limbless ? ramp(axis.length() / std::ranges::max(axis.radii), 16, 8) : 0;
  const float head = std::ranges::max(std::span(axis.thicknesses).last(axis.thicknesses.size() / 4));
  const float headless = ramp(head / std::max(std::ranges::max(axis.thicknesses), 1e-20F), 0.3F, 0.15F);
  against.add(Clue::headless, headless);
  against.add(Clue::rare_plan, plan.rarity);
  against.add(Clue::odd_tail, std::max(-plan.flat_tail * flatness, 0.F));
  against.add(Clue::stout_serpent, stout);
}

RoleAssignment radial_roles(std::span<const LimbTraits> sets) {
  RoleAssignment assignment;
  assignment.evidence.add(Clue::missing_tentacle, static_cast<float>(std::max(kUsualTentacles - count(sets), 0)));
  for (const LimbTraits& set : sets) {
    const PartKind kind = set.marked.value_or(PartKind::tentacle);
    const Evidence against = role_evidence(set, kind, {});
    assignment.roles.push_back({kind, -1, against.cost()});
    assignment.evidence.add(against);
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
  float bound() const { return readings_.empty() ? kInfinity : readings_.front().cost() + kWidestMargin; }

  void offer(const Reading& reading) {
    const float cost = reading.cost();
    const auto is_better = [&](const Reading& other) { return other.cost() <= cost && tell_the_same(other, reading); };
    if (!(cost < bound()) || std::ranges::any_of(readings_, is_better)) return;
    std::erase_if(readings_, [&](const Reading& other) { return tell_the_same(other, reading); });
    readings_.insert(std::ranges::find_if(readings_, [&](const Reading& other) { return other.cost() > cost; }),
                     reading);
    const float limit = bound();
    std::erase_if(readings_, [&](const Reading& other) { return other.cost() > limit; });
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
  const Evidence shared = reading.evidence;
  for (const BodyTemplate& plan : plans) {
    if (reading.layout->radial && plan.first(PartKind::tentacle) == nullptr) continue;
    reading.plan = &plan;
    reading.evidence = shared;
    reading.evidence.add(Clue::odd_pitch, pitch_oddity(plan, pitch, reading.up.y > kSameUpCosine));
    const float spare = list.bound() - reading.cost();
    if (spare <= 0) continue;
    if (reading.traits.empty())
      reading.traits = limb_traits(body, *reading.layout, *reading.axis, reading.left, reading.up);
    std::optional<RoleAssignment> assignment =
        reading.layout->radial ? radial_roles(reading.traits) : assign_roles(reading.traits, plan, mixes, spare);
    if (!assignment) continue;
    reading.roles = std::move(assignment->roles);
    reading.evidence.add(assignment->evidence);
    weigh_build(plan, *reading.axis, reading.evidence);
    reading.evidence.add(facing_evidence(reading, ends));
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
      Evidence shared = mirror_evidence(body, *layout);
      shared.add(Clue::axis_misfit, kHundredths * (axis.misfit - axes.front().misfit));
      shared.add(Clue::stray_tip, stray_tips(body, *layout, axis));
      shared.add(Clue::head_aside, head_offset(body, *layout, axis));
      Reading reading{.layout = layout, .axis = std::make_shared<const BodyAxis>(axis)};
      const EndCues ends = end_cues(body, *layout, axis);
      for (const auto& [up, against_up] : up_choices(layout->plane.normal, hints)) {
        for (const float sign : {1.F, -1.F}) {
          reading.left = sign * layout->plane.normal;
          reading.up = up;
          reading.evidence = shared;
          reading.evidence.add(against_up);
          if (hints.faces_forward)
            reading.evidence.add(Clue::against_artist, kAgainstStatedAxis * (1 - reading.forward().z));
          try_plans(body, reading, ends, plans, mixes, list);
        }
      }
    }
  }
  return list.take();
}

}  // namespace pinion::fitting
