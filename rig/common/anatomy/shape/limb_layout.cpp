#include "rig/common/anatomy/shape/limb_layout.h"

#include "rig/common/anatomy/shape/twins.h"

namespace pinion::fitting {
namespace {

constexpr float kWorstPair = 12;      // squared standard deviations, with the plane's
constexpr float kWorstSurePair = 4;   // a bulky pair that is worse may be a head and a tail, so both are tried
constexpr float kWorstShortPair = 7;  // a pose hardly changes ears and stubs, and two lips are nearly as alike
constexpr float kShortPair = 0.12F;   // sizes
constexpr float kBulkyPair = 0.25F;   // of the whole area
constexpr int kTrunkMirrorSamples = 100;
constexpr float kYawStep = 0.07F;         // radians
constexpr int kYawSteps = 7;              // each way
constexpr float kMostSharedArea = 0.25F;  // of a limb, with those found before it
constexpr float kLeastTrunkArea = 0.06F;  // of the whole: a pair must leave something to grow on
constexpr int kPlanesFromTwins = 3;
constexpr int kPlanesFromSymmetry = 2;
constexpr float kSamePlaneCosine = 0.94F;  // 20 degrees
constexpr float kMostRoll = 0.42F;  // a sine: a posed body that leans less than 25 degrees is taken to be upright
constexpr int kAsymmetrySamples = 300;
constexpr int kFewestTentacles = 5;
constexpr float kShortestTentacle = 0.15F;  // sizes

bool is_end_role(PartKind role) { return role == PartKind::neck || role == PartKind::tail; }

bool is_free(const BodySurface& body, const LimbLayout& layout, const Limb& limb) {
  float shared = 0;
  for (const int p : limb.patches) shared += layout.set_of[p] >= 0 ? body.graph.patches[p].area : 0;
  const auto is_swallowed = [&](const LimbSet& set) {
    return std::ranges::any_of(set.limbs, [&](const Limb& other) { return limb.holds(other.protrusion->tip); });
  };
  return layout.set_of[limb.protrusion->tip] < 0 && shared < kMostSharedArea * limb.area &&
         std::ranges::none_of(layout.sets, is_swallowed);
}

void add_set(LimbLayout& layout, LimbSet set) {
  for (const Limb& limb : set.limbs) {
    for (const int p : limb.patches) {
      if (layout.set_of[p] < 0) layout.set_of[p] = count(layout.sets);
    }
  }
  layout.sets.push_back(std::move(set));
}

// How strongly two protrusions claim each other.
float claim(const Twins& twins) { return twins.length / (1 + twins.mismatch / 4); }

LimbLayout paired_layout(const BodySurface& body, std::vector<Twins> candidates, const Plane& plane,
                         std::span<const int> ends, float worst) {
  for (Twins& twins : candidates) twins.mismatch += mirror_mismatch(body, twins, plane);
  std::erase_if(candidates, [&](const Twins& twins) {
    return twins.mismatch > (twins.length < kShortPair * body.size ? kWorstShortPair : worst);
  });
  std::ranges::stable_sort(candidates, std::greater(), claim);
  LimbLayout layout{.plane = plane, .set_of = std::vector<int>(body.patch_count(), -1)};
  float rest = body.graph.area;
  for (const Twins& twins : candidates) {
    if (layout.set_of[twins.sides[0]->tip] >= 0 || layout.set_of[twins.sides[1]->tip] >= 0) continue;
    LimbSet set{{cut_limb(body, *twins.sides[0], twins.length), cut_limb(body, *twins.sides[1], twins.length)},
                twins.mismatch};
    const auto is_available = [&](const Limb& limb) {
      return is_free(body, layout, limb) && std::ranges::none_of(ends, [&](int end) { return limb.holds(end); });
    };
    const float area = 2 * set.mean(&Limb::area);
    if (!std::ranges::all_of(set.limbs, is_available) || rest - area < kLeastTrunkArea * body.graph.area) continue;
    if (plane.height(set.limbs[0].base) < plane.height(set.limbs[1].base)) std::swap(set.limbs[0], set.limbs[1]);
    rest -= area;
    add_set(layout, std::move(set));
  }
  return layout;
}

// The plane that the bases of a posed body's pairs agree on.
Plane plane_of_pairs(const LimbLayout& layout) {
  Vec3 across(0);
  Vec3 between(0);
  float total = 0;
  for (const LimbSet& set : layout.sets) {
    const float weight = square(set.limbs[0].length) / (1 + set.mismatch);
    across += weight * unit_or(set.limbs[0].base - set.limbs[1].base, Vec3(0));
    between += weight * set.mean(&Limb::base);
    total += weight;
  }
  return total > 0 ? Plane{between / total, unit_or(across, layout.plane.normal)} : layout.plane;
}

Plane levelled(Plane plane) {
  if (std::abs(plane.normal.y) < kMostRoll) plane.normal = normalize(flattened(plane.normal, kY));
  return plane;
}

// Strides skew the bases of legs, but hardly the trunk: this turns the plane about Y until the trunk mirrors itself
// best.
Plane plane_of_trunk(const BodySurface& body, const LimbLayout& layout) {
  const Plane start = levelled(plane_of_pairs(layout));
  std::vector<Vec3> trunk;
  Vec3 sum(0);
  float area = 0;
  for (int p = 0; p < body.patch_count(); ++p) {
    const Patch& patch = body.graph.patches[p];
    if (layout.set_of[p] >= 0 || patch.hidden) continue;
    trunk.push_back(patch.position);
    sum += patch.position * patch.area;
    area += patch.area;
  }
  if (!(area > 0)) return start;
  const auto turn_at = [](int step) { return kYawStep * static_cast<float>(step - kYawSteps); };
  const auto turned = [&](int step) { return Plane{sum / area, angleAxis(turn_at(step), kY) * start.normal}; };
  return turned(best_index(2 * kYawSteps + 1, [&](int step) {
    const Plane plane = turned(step);
    float error = 0;
    for (int i = 0; i < count(trunk); i += 1 + count(trunk) / kTrunkMirrorSamples) {
      const Vec3 image = plane.mirror(trunk[i]);
      float nearest = kInfinity;
      for (const Vec3 point : trunk) nearest = std::min(nearest, length_squared(point - image));
      error += std::sqrt(nearest);
    }
    return -error * (1 + square(turn_at(step)));
  }));
}

float asymmetry_in(const BodySurface& body, const Plane& plane) {
  const std::vector<Vec3> samples = surface_samples(body.source.mesh, kAsymmetrySamples);
  float sum = 0;
  for (const Vec3 sample : samples) sum += body.query.nearest(plane.mirror(sample))->distance;
  return sum / static_cast<float>(count(samples)) / bounds_of(body.source.mesh.positions).diagonal();
}

std::vector<Symmetry> candidate_planes(const BodySurface& body, std::vector<Twins> twins) {
  const Vec3 middle = body.position(body.middle);
  std::vector<Symmetry> planes;
  const auto offer = [&](const Plane& plane, float error) {
    const auto is_same = [&](const Symmetry& other) {
      return std::abs(dot(other.plane.normal, plane.normal)) > kSamePlaneCosine;
    };
    if (std::ranges::any_of(planes, is_same)) return false;
    planes.push_back({{middle - plane.normal * plane.height(middle), plane.normal}, error});
    return true;
  };
  for (const Symmetry& symmetry : body.symmetries) {
    if (symmetry.error < kSymmetricBelow) offer(symmetry.plane, symmetry.error);
  }
  // A body that mirrors itself exactly needs no other plane, unless it lies level: a winding snake's back mirrors its
  // belly.
  if (std::ranges::any_of(planes, [](const Symmetry& exact) { return std::abs(exact.plane.normal.y) < kMostRoll; }))
    return planes;
  std::ranges::stable_sort(twins, std::greater(), claim);
  for (int t = 0, taken = 0; t < count(twins) && taken < kPlanesFromTwins; ++t) {
    const Vec3 normal = unit_or(twins[t].base(0) - twins[t].base(1), kX);
    taken += offer({mix(twins[t].base(0), twins[t].base(1), 0.5F), normal}, kInfinity) ? 1 : 0;
  }
  for (int s = 0; s < std::min(count(body.symmetries), kPlanesFromSymmetry); ++s)
    offer(body.symmetries[s].plane, kInfinity);
  // With no limbs, as on a coiled snake, the sides lie level and across its length.
  const Moments moments = surface_moments(body.source.mesh);
  offer({moments.centre, unit_or(cross(kY, moments.axes[0]), kX)}, kInfinity);
  return planes;
}

std::optional<LimbLayout> radial_layout(const BodySurface& body, const Plane& plane) {
  LimbLayout layout{.plane = levelled(plane), .radial = true, .set_of = std::vector<int>(body.patch_count(), -1)};
  const auto stands_out = [&](const Protrusion& protrusion) {
    return protrusion.prominence > kShortestTentacle * body.size / 2;
  };
  std::vector<Limb> limbs;
  for (const Protrusion& protrusion : body.protrusions) {
    if (!stands_out(protrusion)) continue;
    float meeting = kInfinity;
    for (const Protrusion& other : body.protrusions) {
      if (&other != &protrusion && stands_out(other)) meeting = std::min(meeting, protrusion.distances[other.tip] / 2);
    }
    limbs.push_back(
        cut_limb(body, protrusion, protrusion.exit(0, std::min(meeting, protrusion.distances[body.middle]))));
  }
  std::erase_if(limbs, [&](const Limb& limb) { return limb.length < kShortestTentacle * body.size; });
  if (count(limbs) < kFewestTentacles) return std::nullopt;
  // The mantle stands out as the arms do, but is far stouter.
  const auto stoutness = [](const Limb& limb) { return limb.radius / limb.length; };
  std::ranges::stable_sort(limbs, {}, stoutness);
  const float usual = stoutness(limbs[limbs.size() / 2]);
  for (Limb& limb : limbs) {
    if (stoutness(limb) < 2 * usual && is_free(body, layout, limb)) add_set(layout, {{std::move(limb)}});
  }
  return count(layout.sets) < kFewestTentacles ? std::nullopt : std::optional(layout);
}

// A mark that no set holds gets a limb of its own, with its mirror image if the body has one.
void apply_mark(const BodySurface& body, const LimbMark& mark, LimbLayout& layout) {
  const auto limb_ending_at = [&](Vec3 place) {
    const int patch = body.nearest_patch(place);
    return lone_limb(body, body.protrusions[best_index(count(body.protrusions),
                                                       [&](int p) { return -body.protrusions[p].distances[patch]; })]);
  };
  if (const int held = layout.set_of[body.nearest_patch(mark.place)]; held >= 0) {
    layout.sets[held].marked = mark.role;
    return;
  }
  LimbSet set{.limbs = {limb_ending_at(mark.place)}, .marked = mark.role};
  Limb twin = limb_ending_at(layout.plane.mirror(mark.place));
  if (layout.symmetric && !set.limbs[0].holds(twin.protrusion->tip)) {
    set.limbs.push_back(std::move(twin));
    if (layout.plane.height(mark.place) < 0) std::swap(set.limbs[0], set.limbs[1]);
  }
  add_set(layout, std::move(set));
}

}  // namespace

std::vector<LimbLayout> find_layouts(const BodySurface& body, std::span<const LimbMark> marks) {
  std::vector<int> ends;
  for (const LimbMark& mark : marks) {
    if (is_end_role(mark.role)) ends.push_back(body.nearest_patch(mark.place));
  }
  const std::vector<Twins> twins = find_twins(body);
  std::vector<LimbLayout> layouts;
  for (const auto& [plane, error] : candidate_planes(body, twins)) {
    for (const float worst : {kWorstPair, kWorstSurePair}) {
      LimbLayout layout = paired_layout(body, twins, plane, ends, worst);
      layout.symmetric = error < kSymmetricBelow;
      if (!layout.symmetric) layout = paired_layout(body, twins, plane_of_trunk(body, layout), ends, worst);
      layout.asymmetry = layout.symmetric ? error : asymmetry_in(body, layout.plane);
      layouts.push_back(std::move(layout));
      const auto is_unsure = [&](const LimbSet& set) {
        return set.mismatch > kWorstSurePair && 2 * set.mean(&Limb::area) > kBulkyPair * body.graph.area;
      };
      if (std::ranges::none_of(layouts.back().sets, is_unsure)) break;
    }
  }
  const LimbLayout& evenest = *std::ranges::min_element(layouts, {}, &LimbLayout::asymmetry);
  if (std::optional<LimbLayout> radial = radial_layout(body, evenest.plane)) {
    radial->asymmetry = evenest.asymmetry;
    layouts.push_back(std::move(*radial));
  }
  for (LimbLayout& layout : layouts) {
    for (const LimbMark& mark : marks) {
      if (!is_end_role(mark.role)) apply_mark(body, mark, layout);
    }
  }
  return layouts;
}

}  // namespace pinion::fitting
