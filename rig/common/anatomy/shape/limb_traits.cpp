#include "rig/common/anatomy/shape/limb_roles.h"

namespace pinion::fitting {
namespace {

constexpr float kTangentReach = 0.08F;  // of the axis, each way
constexpr int kPatchStride = 5;
constexpr float kLeastLegRoundness = 0.3F;  // flatter limbs are wings, which may hang below the feet
constexpr Vec2 kGroundShares{0.25F, 1};     // of the axis: a tail may hang below the feet too

float lowest_of(const BodySurface& body, const Limb& limb, Vec3 up) {
  float lowest = kInfinity;
  for (const int p : limb.patches) lowest = std::min(lowest, dot(body.position(p), up));
  return lowest;
}

float taper_of(const Limb& limb) {
  const auto radius = [&](float share) { return limb.protrusion->ring_at(share * limb.length).radius + 1e-20F; };
  return (radius(0.65F) + radius(0.85F)) / (radius(0.15F) + radius(0.35F));
}

// The share of the skin that is on no limb which lies nearer to the head's end.
float skin_ahead(const BodySurface& body, const LimbLayout& layout, const BodyAxis& axis, float share) {
  float ahead = 0;
  float whole = 1e-30F;
  for (int p = 0; p < body.patch_count(); p += kPatchStride) {
    if (layout.set_of[p] >= 0) continue;
    whole += body.graph.patches[p].area;
    ahead += axis.shares[p] > share ? body.graph.patches[p].area : 0;
  }
  return ahead / whole;
}

float club_of(const Limb& limb) {
  const auto radius = [&](float share) { return limb.protrusion->ring_at(share * limb.length).radius + 1e-20F; };
  return std::max({radius(0.2F), radius(0.3F), radius(0.4F), radius(0.5F)}) /
         std::min({radius(0.6F), radius(0.7F), radius(0.8F)});
}

// Whether `behind` could be the next in a row that `first` starts.
float row_likeness(const LimbTraits& first, const LimbTraits& behind) {
  const float length_ratio = std::max(first.length, behind.length) / std::min(first.length, behind.length);
  return ramp(first.share - behind.share, 0.04F, 0.08F) * ramp(std::min(first.dorsal, behind.dorsal), 0.5F, 0.75F) *
         ramp(length_ratio, 2, 1.5F) * ramp(std::abs(first.roundness - behind.roundness), 0.35F, 0.2F) *
         (1 - behind.on_head);
}

}  // namespace

std::vector<LimbTraits> limb_traits(const BodySurface& body, const LimbLayout& layout, const BodyAxis& axis, Vec3 left,
                                    Vec3 up) {
  float ground = kInfinity;
  for (int p = 0; p < body.patch_count(); p += kPatchStride) {
    if (layout.set_of[p] < 0 && axis.shares[p] > kGroundShares.x) ground = std::min(ground, dot(body.position(p), up));
  }
  std::vector<float> lows;
  for (const LimbSet& set : layout.sets) {
    lows.push_back(std::min(lowest_of(body, set.limbs.front(), up), lowest_of(body, set.limbs.back(), up)));
    if (set.mean(&Limb::roundness) > kLeastLegRoundness) ground = std::min(ground, lows.back());
  }
  std::vector<LimbTraits> all;
  for (const LimbSet& set : layout.sets) {
    const float share = axis.share_of(set);
    const float length = set.mean(&Limb::length);
    const float low = lows[all.size()];
    const Vec3 along = unit_or(axis.at(share + kTangentReach) - axis.at(share - kTangentReach), kZ);
    const Vec3 back = unit_or(cross(along, left), up);
    const auto heading = [](const Limb& limb) { return unit_or(limb.tip - limb.base, Vec3(0)); };
    const auto dorsal = [&](const Limb& limb) {
      const Vec3 start = limb.protrusion->ring_at(0.85F * limb.length).centre;
      return dot(unit_or(flattened(start - axis.at(share), along), Vec3(0)), back);
    };
    const float base = dot(set.mean(&Limb::base), up);
    const float root = std::max(base, dot(axis.at(share), up));
    LimbTraits& traits = all.emplace_back(
        LimbTraits{.share = share,
                   .length = length / body.size,
                   .span = length / axis.length(),
                   .area = set.mean(&Limb::area) * static_cast<float>(count(set.limbs)) / body.graph.area,
                   .roundness = set.mean(&Limb::roundness),
                   .stoutness = set.mean(&Limb::radius) / length,
                   .taper = set.mean(taper_of),
                   .club = set.mean(club_of),
                   .dorsal = set.mean(dorsal),
                   .headward = dot(set.mean(heading), along),
                   .outward = set.mean([&](const Limb& limb) { return std::abs(dot(heading(limb), left)); }),
                   .clearance = std::max(low - ground, 0.F) / std::max(root - ground, length / 2),
                   .drop = (base - low) / length,
                   .marked = set.marked});
    // A trunk or a bill is long, but has little skin.
    const float near_the_end =
        std::max(ramp(share, 0.66F, 0.8F), ramp(skin_ahead(body, layout, axis, share), 0.24F, 0.14F));
    // Flat ears may hang from the sides of a head, but horns start above its middle, unlike arms.
    const float height = traits.dorsal - 0.25F * ramp(traits.roundness, 0.5F, 0.8F);
    traits.on_head = near_the_end * ramp(axis.nape_beyond(share).depth, 0.25F, 0.1F) *
                     std::max(ramp(height, -0.3F, 0.2F), ramp(traits.headward, 0.3F, 0.7F) * ramp(share, 0.8F, 0.9F));
  }
  for (LimbTraits& first : all) {
    for (const LimbTraits& behind : all) first.in_row = std::max(first.in_row, row_likeness(first, behind));
  }
  return all;
}

}  // namespace pinion::fitting
