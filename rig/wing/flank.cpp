#include "rig/wing/flank.h"

#include <numeric>

#include "core/mesh/surface_query.h"

namespace pinion {
namespace {

// Degrees from the top of the back: where the hollow starts to shallow, and where the belly is left as it is.
constexpr float kHollowEdge = 125, kBellyStart = 150;
// Of the hollow's length: where the slope down from the breast ends, and where the one up to the tail starts.
constexpr float kFrontSlope = 0.23F, kRearSlope = 0.75F;
// Of the flank's radius: the least that the hollow leaves;
constexpr float kThinnestFlank = 0.45F;
// skin between these counts more and more as a wing that stands off; and where that goes.
constexpr float kReliefEnd = 1.25F, kStandingOff = 1.45F, kPutAway = 0.9F;

// Of the hollow's length: what lies this far back is the tail, however it stands off.
constexpr float kPastTips = 1.08F;

// Sines of the angle from the midline: a crest or a raised head is no wing.
constexpr float kNearMidline = 0.4F, kBesideTrunk = 0.6F;

Vec3 spoke(float angle) { return {std::sin(angle), std::cos(angle), 0}; }

float angle_from_top(Vec3 offset) { return std::atan2(std::abs(offset.x), offset.y); }

// Only the triangles that a ray in one of the planes `step` apart from `first_z` can meet.
TriangleMesh near_slices(std::span<const Vec3> positions, std::span<const Triangle> triangles, float first_z,
                         float step) {
  constexpr float kRounding = 1e-3F;  // steps
  TriangleMesh near{{positions.begin(), positions.end()}};
  std::ranges::copy_if(triangles, std::back_inserter(near.triangles), [&](const Triangle& triangle) {
    const auto [low, high] =
        std::minmax({positions[triangle[0]].z, positions[triangle[1]].z, positions[triangle[2]].z});
    return !(std::ceil((low - first_z) / step - kRounding) > (high - first_z) / step + kRounding);
  });
  return near;
}

// Each value becomes what `of_nine` makes of it and its neighbours.
template <class Grid, class Filter>
Grid filtered(const Grid& grid, const Filter& of_nine) {
  Grid result{};
  for (int row = 0; row < count(grid); ++row) {
    for (int column = 0; column < count(grid[0]); ++column) {
      std::array<float, 9> near{};
      for (int k = 0; k < 9; ++k) {
        near[k] = grid[std::clamp(row + k / 3 - 1, 0, count(grid) - 1)]
                      [std::clamp(column + k % 3 - 1, 0, count(grid[0]) - 1)];
      }
      result[row][column] = of_nine(near);
    }
  }
  return result;
}

}  // namespace

Flank::Flank(const WingAnatomy& anatomy, std::span<const Vec3> positions) : midline_(anatomy.midline) {
  Box box;
  for (int v = 0; v < count(positions); ++v) {
    if (anatomy.flesh[v].trunk) box.add(positions[v]);
  }
  rear_z_ = box.low.z;
  step_ = box.extent().z / (kSlices - 1);
  const SurfaceQuery query(near_slices(positions, anatomy.triangles, rear_z_, step_));
  for (int slice = 0; slice < kSlices; ++slice) {
    const float z = rear_z_ + step_ * static_cast<float>(slice), half_height = midline_.section(z).extent().y / 2;
    for (int k = 0; k < kSpokes; ++k) {
      // The first skin that a ray from inside meets is the trunk's own. An open mesh may have none.
      const auto hit = query.cast({axis(z), spoke(kPi * static_cast<float>(k) / (kSpokes - 1))});
      radii_[slice][k] = hit ? hit->distance : half_height;
    }
  }
  radii_ = filtered(radii_, [](std::array<float, 9> near) {
    std::ranges::nth_element(near, near.begin() + 4);
    return near[4];
  });
  radii_ = filtered(radii_, [](const std::array<float, 9>& near) { return std::reduce(near.begin(), near.end()) / 9; });
}

Vec3 Flank::axis(float z) const { return {0, midline_.section(z).centre().y, z}; }

float Flank::radius(float z, float angle) const {
  const Vec2 last(kSlices - 1.001F, kSpokes - 1.001F);
  const Vec2 place = clamp(Vec2((z - rear_z_) / step_, angle / kPi * (kSpokes - 1)), Vec2(0), last);
  const int slice = static_cast<int>(place.x), k = static_cast<int>(place.y);
  const Vec2 part = fract(place);
  return mix(mix(radii_[slice][k], radii_[slice][k + 1], part.y),
             mix(radii_[slice + 1][k], radii_[slice + 1][k + 1], part.y), part.x);
}

Vec3 Flank::skin(float z, float angle) const { return axis(z) + spoke(angle) * radius(z, angle); }

float Flank::covered(Vec3 place, const Hollow& hollow) const {
  const float behind = (hollow.front_z - place.z) / hollow.length, angle = angle_from_top(place - axis(place.z));
  return smoothstep(0.F, kFrontSlope, behind) * (1 - smoothstep(kRearSlope, 1.F, behind)) *
         (1 - smoothstep(kHollowEdge, kBellyStart, degrees(angle)));
}

float Flank::standing_off(Vec3 place, const Hollow& hollow) const {
  const Vec3 offset = place - axis(place.z);
  const float from_axis = length(offset), smooth = radius(place.z, angle_from_top(offset));
  if (from_axis == 0 || smooth == 0) return 0;
  const float behind = (hollow.front_z - place.z) / hollow.length;
  return smoothstep(kReliefEnd, kStandingOff, from_axis / smooth) * smoothstep(-kFrontSlope, -kFrontSlope / 2, behind) *
         (1 - smoothstep(1.F, kPastTips, behind)) *
         smoothstep(kNearMidline, kBesideTrunk, std::abs(offset.x) / from_axis);
}

Vec3 Flank::smoothed(Vec3 place, const Hollow& hollow) const {
  const Vec3 offset = place - axis(place.z);
  const float from_axis = length(offset), smooth = radius(place.z, angle_from_top(offset));
  if (from_axis == 0 || smooth == 0) return place;
  const float inside = covered(place, hollow), sunk = std::max(smooth - hollow.depth * inside, kThinnestFlank * smooth);
  const float on_flank = mix(from_axis, std::min(from_axis, sunk), inside);

  return place - offset * (1 - mix(on_flank, kPutAway * sunk, standing_off(place, hollow)) / from_axis);
}

Vec3 Flank::pressed(Vec3 place, const Hollow& hollow) const {
  const Vec3 offset = place - axis(place.z);
  const float smooth = radius(place.z, angle_from_top(offset));
  if (smooth == 0) return place;
  return place - offset * (covered(place, hollow) * std::min(hollow.depth / smooth, 1 - kThinnestFlank));
}

}  // namespace pinion
