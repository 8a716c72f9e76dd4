#include "rig/crowd/mark_fields.h"

#include "core/random.h"
#include "rig/crowd/builds.h"

namespace pinion {
namespace {

// In girths.
constexpr float kPatchSize = 0.75F;
constexpr float kSpotSpacing = 0.26F;
constexpr float kStripeSpacing = 0.3F;
constexpr float kClothStripeSpacing = 0.16F;
// In widths of the face.
constexpr float kFreckleSpacing = 0.04F;
constexpr float kLineWidth = 0.034F;

// Four numbers from 0 to 1.
Vec4 cell_chances(glm::ivec3 cell) {
  const glm::uvec3 bits(cell);
  const std::uint64_t hash =
      stirred(bits.x * 0x9e3779b97f4a7c15U + bits.y * 0xc2b2ae3d27d4eb4fU + bits.z * 0x165667b19e3779f9U + 1);
  return Vec4(hash & 0xffff, hash >> 16 & 0xffff, hash >> 32 & 0xffff, hash >> 48) / 65535.F;
}

// Four smooth noises from 0 to 1, with about one bump to a unit.
Vec4 smooth_noises(Vec3 place) {
  const glm::ivec3 cell(floor(place));
  const Vec3 share = smoothstep(Vec3(0), Vec3(1), fract(place));
  const auto along_x = [&](int y, int z) {
    return mix(cell_chances(cell + glm::ivec3(0, y, z)), cell_chances(cell + glm::ivec3(1, y, z)), share.x);
  };
  return mix(mix(along_x(0, 0), along_x(1, 0), share.y), mix(along_x(0, 1), along_x(1, 1), share.y), share.z);
}

// 1 at scattered points, about one to a unit, and 0 from half a unit away or sooner.
float scattered_dots(Vec3 place) {
  const glm::ivec3 first(floor(place - 0.5F));
  float nearest = 1;
  for (int corner = 0; corner < 8; ++corner) {
    const glm::ivec3 cell = first + glm::ivec3(corner & 1, corner >> 1 & 1, corner >> 2);
    const Vec4 chances = cell_chances(cell);
    nearest =
        std::min(nearest, distance(place, Vec3(cell) + 0.15F + 0.7F * Vec3(chances)) / mix(0.4F, 0.62F, chances.w));
  }
  return 1 - nearest;
}

float crease(Vec2 place, Vec2 start, Vec2 end) {
  const Vec3 point(place, 0);
  const float along = share_along(point, Vec3(start, 0), Vec3(end, 0));
  return (1 - smoothstep(0.F, kLineWidth, distance(place, mix(start, end, along)))) * (1 - 0.6F * along);
}

// How much of a place on a facet is of these zones.
float share_of_zones(const Facet& facet, Vec3 shares, std::initializer_list<BodyZone> zones) {
  float sum = 0;
  for (int k = 0; k < 3; ++k) sum += contains(zones, facet.skin->zones[facet.corners[k]]) ? shares[k] : 0;
  return sum;
}

}  // namespace

MarkFields::MarkFields(const Survey& survey, const FoundRegions& found, const Body& body)
    : girth_(std::max(0.25F * std::sqrt(survey.seen), 1e-9F)), is_upright_(stands_upright(body)) {
  const auto role_of_swatch = [&](int s) { return found.regions[found.of_swatch[s]].role; };
  for (int s = 0; s < count(survey.swatches); ++s) {
    if (role_of_swatch(s) != RegionRole::iris || survey.swatches[s].box.empty()) continue;
    iris_.add(survey.swatches[s].box.low);
    iris_.add(survey.swatches[s].box.high);
  }
  Box head;
  for (int c = 0; c < count(survey.canvases); ++c) {
    const Canvas& canvas = survey.canvases[c];
    for (const Facet& facet : canvas.facets) {
      const int patch = canvas.patches[canvas.texel_at(facet, Vec3(1.F / 3))];
      if (patch < 0 || facet.skin->zones[facet.corners[0]] != BodyZone::head ||
          role_of_swatch(survey.first_swatches[c] + patch) != RegionRole::skin)
        continue;
      const Vec3 place = facet.skin->places[facet.corners[0]];
      if (place.z > head.high.z) nose_ = place;
      head.add(place);
    }
  }
  face_width_ = head.extent().x;
}

Vec4 MarkFields::at(const Facet& facet, Vec3 shares, RegionRole role) const {
  const Vec3 place = facet.blend(facet.skin->places, shares);
  if (role == RegionRole::iris) return {iris_fibres(place), 0, 0, 0};
  const Vec3 scaled = place / girth_;
  const Vec4 fine = smooth_noises(scaled * (3.1F / kPatchSize)) - 0.5F;
  const Vec4 broad = smooth_noises(scaled / kPatchSize + 0.3F) + 0.22F * fine;
  const float off_head = 1 - share_of_zones(facet, shares, {BodyZone::head});
  const float spots = scattered_dots(scaled / kSpotSpacing + 0.3F * Vec3(fine)) * off_head;

  // Stripes go round the trunk and round each leg. An animal's wander, taper and fork.
  const auto wave = [](float turns) { return 0.5F + 0.5F * std::cos(2 * kPi * turns); };
  const float wander = 1.1F * broad.z + 0.35F * fine.w;
  const float stripes = is_upright_
                            ? wave(mix(scaled.y, std::abs(scaled.x), share_of_zones(facet, shares, {BodyZone::arm})) /
                                   kClothStripeSpacing)
                            : mix(wave(scaled.z / kStripeSpacing + wander), wave(scaled.y / kStripeSpacing + wander),
                                  share_of_zones(facet, shares, {BodyZone::leg, BodyZone::foot})) *
                                  (0.9F + 0.5F * fine.z) * off_head;
  if (role == RegionRole::skin) return {freckles(place), age_lines(place), spots, stripes};
  return {broad.x, broad.y, spots, stripes};
}

// Over the nose and the cheeks.
float MarkFields::freckles(Vec3 place) const {
  if (face_width_ == 0) return 0;
  const Vec3 from_nose = (place - nose_) / face_width_;
  const float near = 1 - smoothstep(0.5F, 1.F, length((from_nose - Vec3(0, 0.05F, -0.15F)) / Vec3(0.45F, 0.2F, 0.4F)));
  return near == 0 ? 0 : near * saturate(0.12F + 2.2F * scattered_dots(from_nose / kFreckleSpacing));
}

// Across the brow, under and beside the eyes, and from the nose round the mouth.
float MarkFields::age_lines(Vec3 place) const {
  if (face_width_ == 0) return 0;
  const Vec3 from_nose = (place - nose_) / face_width_;
  if (from_nose.z < -0.5F || length(from_nose) > 1) return 0;
  constexpr std::array<std::array<Vec2, 2>, 8> kCreases{{{{{0, 0.44F}, {0.26F, 0.42F}}},
                                                         {{{0, 0.51F}, {0.24F, 0.49F}}},
                                                         {{{0.1F, 0.14F}, {0.2F, 0.08F}}},
                                                         {{{0.2F, 0.08F}, {0.32F, 0.11F}}},
                                                         {{{0.32F, 0.2F}, {0.4F, 0.16F}}},
                                                         {{{0.11F, -0.01F}, {0.19F, -0.13F}}},
                                                         {{{0.19F, -0.13F}, {0.2F, -0.3F}}},
                                                         {{{0.03F, 0.28F}, {0.04F, 0.38F}}}}};
  float deepest = 0;
  for (const auto& [start, end] : kCreases)
    deepest = std::max(deepest, crease({std::abs(from_nose.x), from_nose.y}, start, end));
  return deepest;
}

float MarkFields::iris_fibres(Vec3 place) const {
  const Vec2 from =
      (Vec2(std::abs(place.x), place.y) - Vec2(iris_.centre())) / max(Vec2(iris_.extent()) / 2.F, Vec2(1e-9F));
  constexpr float kFibresToARadian = 4;
  const float fibres = smooth_noises(kFibresToARadian * unit_or(Vec3(from, 0), kX)).x;
  return std::max(0.7F * fibres * length(from), smoothstep(0.7F, 1.F, length(from)));
}

}  // namespace pinion
