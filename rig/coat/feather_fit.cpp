#include "rig/coat/feather_fit.h"

namespace pinion {
namespace {

// The cosine past which skin faces away from a feather, and so is the far side of a limb rather than beneath it.
constexpr float kFacingAway = 0.2F;
// Of the thickness of the limb beneath: the widest that a feather may be.
constexpr float kWidestOnLimb = 0.9F;
// Of its length or width: a feather whose tip or side is farther than this from the skin would break the outline.
constexpr float kMostOverhang = 0.2F;
// Of its width: how far it keeps from bare skin, so that an eye cannot lie between the points that are tried.
constexpr float kEdgeMargin = 0.15F;
// Radians of lift above which a piece stands off the skin by design, as a quill does, and has less outline to keep.
constexpr float kLyingFlat = 0.2F;
// A feather that does not fit is made smaller by this, so many times at most.
constexpr float kTrim = 0.75F;
constexpr int kMostTrims = 4;
// Of its length: how far the tip of a piece lies below the line of its middle, at its usual arch.
constexpr float kUsualDrop = 0.065F;
constexpr float kFlattestArch = 0.6F, kDeepestArch = 3;

}  // namespace

Vec2 trimmed_size(const GrowthSurface& surface, const CoatLayout& layout, const FeatherSite& site, Vec2 size,
                  float lift) {
  const BodyMap::Place here = layout.at(site.point);
  if (here.bare) return size;
  const float narrowed = std::clamp(kWidestOnLimb * here.thickness / size.x, 0.1F, 1.F);
  size *= Vec2(narrowed, std::sqrt(narrowed));
  float overhang = kMostOverhang + 2 * std::max(lift - kLyingFlat, 0.F);
  const auto lies_on_coat = [&](Vec3 offset, float allowed) {
    const auto hit = surface.surface().nearest(site.place + offset, length(offset));
    if (!hit) return false;
    const bool is_above = dot(hit->position - site.place - offset, site.normal) > 0.5F * hit->distance;
    return layout.at(hit->point).from_edge > kEdgeMargin * size.x && (is_above || hit->distance < allowed);
  };
  const Vec3 aside = cross(site.normal, site.way);
  const auto fits = [&] {
    if (!lies_on_coat(site.way * size.y, overhang * size.y)) return false;
    // Only near an edge can the sides fail where the tip does not.
    if (here.from_edge > size.y && !here.on_vane) return true;
    if (!lies_on_coat(site.way * (0.3F * size.y), kInfinity) || !lies_on_coat(site.way * (0.8F * size.y), kInfinity))
      return false;
    return std::ranges::all_of(std::array{-0.4F, 0.F, 0.4F}, [&](float side) {
      return lies_on_coat(site.way * (0.6F * size.y) + aside * (side * size.x), overhang * size.x);
    });
  };
  for (int trims = 0; trims < kMostTrims && !fits(); ++trims) {
    size *= Vec2(mix(kTrim, 1.F, 0.3F), kTrim);
    // On the body it can arch over what is left, and to shrink further would open a bald patch.
    if (!here.on_vane) overhang = kInfinity;
  }
  return size;
}

std::array<SurfacePoint, 2> find_probes(const GrowthSurface& surface, const CoatLayout& layout, const FeatherSite& site,
                                        float length) {
  const int skin = surface.skin_of(site.point);
  const auto beneath = [&](int triangle) {
    return surface.skin_of({triangle}) == skin &&
           layout.outwards(triangle) * dot(surface.face_normal({triangle}), site.normal) > -kFacingAway;
  };
  const auto under = [&](float fraction) {
    // From above, since ahead of a crease the feather's own line is already inside the skin.
    const float reach = fraction * length;
    const Vec3 place = site.place + site.way * reach;
    const std::optional<SurfaceHit> hit =
        surface.surface().cast({place + site.normal * reach, -site.normal}, 0, 1.5F * reach);
    if (hit && beneath(hit->point.triangle)) return *hit;
    return surface.surface().nearest(place, reach, beneath).value_or(SurfaceHit{site.point, site.place});
  };
  const std::array on_the_way{under(0.2F), under(0.35F), under(0.55F), under(0.75F)};
  const int steepest = best_index(count(on_the_way), [&](int k) {
    return dot(unit_or(on_the_way[k].position - site.place, -site.normal), site.normal) - (k == 2 ? 0 : 0.05F);
  });
  return {on_the_way[steepest].point, under(1).point};
}

float arch_over(const GrowthSurface& surface, const FeatherSite& site, const std::array<SurfacePoint, 2>& probes) {
  const auto rise = [&](const SurfacePoint& probe) {
    return dot(unit_or(surface.place(probe) - site.place, Vec3(0)), site.normal);
  };
  const float drop = std::max(rise(probes[0]), -kSteepestDroop) - rise(probes[1]);
  return std::clamp(kFlattestArch + drop / kUsualDrop, kFlattestArch, kDeepestArch);
}

}  // namespace pinion
