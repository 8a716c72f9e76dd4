#include "rig/wing/contact.h"

namespace pinion {
namespace {

// Cosines between two feathers' normals: the least that a rise is divided by, and where their order fades out.
constexpr float kLeastAlike = 0.4F, kOrderHolds = 0.45F, kOrderGone = 0.1F;

// The quick bound keeps this many times the exact margin, since it tests fewer places.
constexpr float kBoundMargins = 1.5F;

constexpr int kRows = 5;
constexpr Lanes kGridFractions{0, 0, 0, 0.25F, 0.25F, 0.25F, 0.5F, 0.5F, 0.5F, 0.75F, 0.75F, 0.75F, 1, 1, 1, 1};
constexpr Lanes kGridColumns{-1, 0, 1, -1, 0, 1, -1, 0, 1, -1, 0, 1, -1, 0, 1, 1};

// Where a line from `start`, going `way` for each share, passes `low` and `high`, held within `limits`.
Vec2 passing(float start, float way, float low, float high, Vec2 limits) {
  const float per_way = 1 / (std::abs(way) > 1e-12F ? way : 1e-12F);
  const float first = (low - start) * per_way, second = (high - start) * per_way;
  return {smaller(larger(smaller(first, second), limits.x), limits.y),
          smaller(larger(larger(first, second), limits.x), limits.y)};
}

// Eight places on each long edge of `from`: spread over where it runs beside `to`, and just where it crosses its edges.
// With `at_ends`, the last of each eight is instead where an end of `from` crosses the nearer end of `to`.
LanePoints edge_points(const Slab& from, const Slab& to, const Mat3& turn, Vec3 origin, bool at_ends) {
  LanePoints points;
  for (int edge = 0; edge < 2; ++edge) {
    const float x = edge == 0 ? from.form.x_low : from.form.x_high;
    const Vec3 start = origin + turn[0] * x + turn[1] * from.height(x, 0.2F), way = turn[2] * from.length;
    const Vec2 beside = passing(start.z, way.z, 0, to.length, {0, 1}),
               over = passing(start.x, way.x, to.form.x_low, to.form.x_high, beside);
    float* fractions = &points.z[8 * edge];
    for (int row = 0; row < kRows; ++row) fractions[row] = beside.x + (beside.y - beside.x) * kGridFractions[3 * row];
    fractions[5] = over.x;
    fractions[6] = over.y;
    fractions[7] = (over.x + over.y) / 2;
    std::fill_n(&points.x[8 * edge], 8, x);
    if (!at_ends) continue;
    fractions[7] = static_cast<float>(edge);
    const float middle = origin.z + way.z * fractions[7];
    const float end = middle < to.length / 2 ? 0 : to.length;
    points.x[8 * edge + 7] = passing(middle, turn[0].z, end, end, {from.form.x_low, from.form.x_high}).x;
  }
  for (int p = 0; p < kLanes; ++p) {
    points.y[p] = from.height(points.x[p], points.z[p]);
    points.z[p] *= from.length;
  }
  return points;
}

LanePoints transformed(const LanePoints& points, const Mat3& turn, Vec3 origin) {
  LanePoints result;
  for (int p = 0; p < kLanes; ++p) {
    result.x[p] = origin.x + turn[0].x * points.x[p] + turn[1].x * points.y[p] + turn[2].x * points.z[p];
    result.y[p] = origin.y + turn[0].y * points.x[p] + turn[1].y * points.y[p] + turn[2].y * points.z[p];
    result.z[p] = origin.z + turn[0].z * points.x[p] + turn[1].z * points.y[p] + turn[2].z * points.z[p];
  }
  return result;
}

// What of a lower slab decides how far above it another must keep.
struct Underside {
  float length, half_width, curve, camber, above;
};

// `across` and `along` are the upper's X and Z axes in the lower's frame.
float margin_over(const Underside& lower, const Slab& upper, Vec3 across, Vec3 along) {
  // Where the lower surface curves more than the upper, it rises between the points that are tested.
  const auto curve_along = [&](Vec3 way) { return lower.curve * square(way.z) + lower.camber * square(way.x); };
  const float row = smaller(upper.length, lower.length + lower.half_width) / (kRows - 1),
              column = 2 * smaller(upper.half_width(), lower.half_width);
  const float along_lower = lower.curve - upper.curve * square(along.z) - upper.form.camber * square(across.z);
  // A feather that lies askew also has its crest, between its edges, under a flatter line of the upper.
  const float across_lower = lower.camber - upper.form.camber * square(across.x) - upper.curve * square(along.x);
  const float between_edges = larger(not_negative(curve_along(across) - upper.form.camber) * square(column) / 4,
                                     across_lower * square(smaller(lower.half_width, upper.length / 2)));
  const float between_rows = not_negative(larger(curve_along(along) - upper.curve, along_lower)) * square(row) / 4;
  return lower.above + upper.form.below + (between_rows + between_edges);
}

void put(SlabGroup::Points& points, int lane, Vec3 value) {
  points.x[lane] = value.x;
  points.y[lane] = value.y;
  points.z[lane] = value.z;
}

}  // namespace

Slab::Slab(const Blade& blade)
    : form(blade.form), quill(blade.quill), axes(mat3_cast(blade.chord)), length(blade.chord_length()) {
  const float sine = blade.bend / 2 * (1 - square(blade.bend) / 24);  // of half the bend
  arch = form.bow * blade.chord_share() - 2 * form.length * sine;
  curve = arch / square(length);
  middle = quill + axes[2] * (length / 2) + axes[0] * middle_x();
  // Flat faces cut the corners of the curved surface, and bending shears whatever is above or below the straight shaft.
  const float along = arch * square(form.longest_face) / 4, across = form.camber * square(form.widest_face) / 4;
  const float vane_fall = std::abs(form.camber) * larger(square(form.x_low), square(form.x_high));
  const float stray = std::abs(arch * sine) / form.length * (std::abs(form.bow) / 16 + vane_fall) +
                      (1 - blade.chord_share()) * vane_fall;
  form.below += larger(along, 0) + larger(across, 0) + stray;
  form.above += larger(-along, 0) + larger(-across, 0) + stray;
}

LanePoints Slab::grid() const {
  LanePoints points;
  for (int p = 0; p < kLanes; ++p) {
    points.x[p] = middle_x() + kGridColumns[p] * half_width();
    points.y[p] = height(points.x[p], kGridFractions[p]);
    points.z[p] = kGridFractions[p] * length;
  }
  return points;
}

void SlabGroup::add(const Slab& slab) {
  const int lane = size++;
  put(quill, lane, slab.quill);
  put(middle, lane, slab.middle);
  put(across, lane, slab.axes[0]);
  put(up, lane, slab.axes[1]);
  put(along, lane, slab.axes[2]);
  length[lane] = slab.length;
  half_width[lane] = slab.half_width();
  arch[lane] = slab.arch;
  curve[lane] = slab.curve;
  camber[lane] = slab.form.camber;
  above[lane] = slab.form.above;
}

PINION_WIDE_VECTORS bool SlabGroup::bound(const Slab& upper, const LanePoints& grid, const Lanes& lifts,
                                          const ContactRules& rules, Rises& __restrict rises) const {
  // How far each slab is beyond the upper's reach. An empty lane has no length.
  Each beyond;
  for (int s = 0; s < kSize; ++s) {
    const Vec3 apart = upper.middle - middle[s];
    const auto outside = [&](Vec3 axis, float half) {
      return std::abs(dot(apart, axis)) -
             (half + rules.reach + upper.half_width() + std::abs(dot(axis, upper.axes[2])) * upper.length / 2);
    };
    const float farther = larger(outside(across[s], half_width[s]), outside(along[s], length[s] / 2));
    beyond[s] = length[s] > 0 ? farther : 1;
  }
  int near = 0;
  for (int s = 0; s < kSize; ++s) near |= beyond[s] < 0 ? -1 : 0;
  if (near == 0) return false;

  // The upper's axes and quill, in each slab's frame.
  Points x, y, z, origin;
  Each margins, facings, per_length;
  for (int s = 0; s < kSize; ++s) {
    const auto in_lower = [&](Vec3 way) { return Vec3(dot(way, across[s]), dot(way, up[s]), dot(way, along[s])); };
    put(x, s, in_lower(upper.axes[0]));
    put(y, s, in_lower(upper.axes[1]));
    put(z, s, in_lower(upper.axes[2]));
    put(origin, s, in_lower(upper.quill - quill[s]));
    const float margin = margin_over({length[s], half_width[s], curve[s], camber[s], above[s]}, upper, x[s], z[s]);
    margins[s] = kBoundMargins * margin + rules.gap;
    facings[s] = 1 / larger(y.y[s], kLeastAlike);
    per_length[s] = 1 / larger(length[s], 1e-30F);
  }
  for (int s = 0; s < kSize; ++s) margins[s] -= beyond[s] < 0 ? 0 : kInfinity;
  for (int p = 0; p < kGridPoints; ++p) {
    for (int s = 0; s < kSize; ++s) {
      const Vec3 point = origin[s] + x[s] * grid.x[p] + y[s] * grid.y[p] + z[s] * grid.z[p];
      const float height = vane_height(arch[s], camber[s], point.x, point.z * per_length[s]);
      rises.at[p][s] = (margins[s] + height - point.y) * facings[s] + lifts[p];
    }
  }
  return true;
}

PINION_WIDE_VECTORS void find_needs(const Slab& upper, const Slab& lower, const ContactRules& rules,
                                    std::span<Needs, 2> needs) {
  const Mat3 to_lower = transpose(lower.axes) * upper.axes, to_upper = transpose(to_lower);
  const Vec3 upper_quill = (upper.quill - lower.quill) * lower.axes, lower_quill = -(to_upper * upper_quill);
  const LanePoints own = edge_points(upper, lower, to_lower, upper_quill, false),
                   on_lower = edge_points(lower, upper, to_upper, lower_quill, true);

  const Underside underside{lower.length, lower.half_width(), lower.curve, lower.form.camber, lower.form.above};
  const float margin = margin_over(underside, upper, to_lower[0], to_lower[2]) + rules.gap;
  const float per_reach = 0.25F / square(rules.reach), highest = rules.highest;
  // Feathers nearly at right angles have no upper and lower.
  const float alike = to_lower[1].y;
  const float unrelated = alike > kOrderHolds ? 0 : 2 * highest * (1 - smoothstep(kOrderGone, kOrderHolds, alike));
  // `sense` is 1 for points of the upper against the lower surface, and -1 the other way round.
  const auto fill = [&](Needs& __restrict result, const LanePoints& points, const Slab surface, float sense,
                        float facing, const LanePoints& on_upper) {
    const float middle_x = surface.middle_x(), half_width = surface.half_width(), half_length = surface.length / 2,
                per_length = 1 / surface.length;
    const Vec2 upper_middle(upper.middle_x(), upper.length / 2);
    for (int p = 0; p < kLanes; ++p) {
      const float out_x = std::abs(points.x[p] - middle_x) - half_width,
                  out_z = std::abs(points.z[p] - half_length) - half_length;
      const float outside = (square(out_x + std::abs(out_x)) + square(out_z + std::abs(out_z))) * per_reach;
      const float rise =
          (margin + sense * (surface.height(points.x[p], points.z[p] * per_length) - points.y[p])) * facing;
      result.heights[p] = smaller(rise, highest) - unrelated - highest * outside * (0.4F + 1.2F * outside);
      result.tips[p] = on_upper.z[p] - upper_middle.y;
      result.rolls[p] = on_upper.x[p] - upper_middle.x;
    }
  };
  fill(needs[0], transformed(own, to_lower, upper_quill), lower, 1, 1 / larger(alike, kLeastAlike), own);
  const LanePoints theirs = transformed(on_lower, to_upper, lower_quill);
  fill(needs[1], theirs, upper, -1, 1, theirs);
}

}  // namespace pinion
