#include "rig/common/anatomy/shape/body_axis.h"

#include <numeric>

namespace pinion::fitting {
namespace {

constexpr int kAxisRings = 40;
constexpr int kAxisSamples = 101;
constexpr int kTipEnds = 5;              // unpaired tips that may end the axis
constexpr int kOutlineEnds = 8;          // directions in the plane whose farthest skin may end it, as a rump does
constexpr float kSameEndWithin = 0.07F;  // sizes
constexpr int kAxesKept = 4;
constexpr int kMisfitStride = 5;  // patches
constexpr float kThinBelow = 3;   // spacings: crests, fins and brims pull the axis less than flesh does
constexpr float kThinPull = 0.15F;
constexpr float kOutlierRadii = 1.6F;  // beyond this, skin is taken for a hump or a horn
constexpr float kStiffRadii = 0.7F;
constexpr int kMostStiffening = 60;     // rounds of smoothing
constexpr float kBendingWeight = 0.1F;  // without it, a line that wanders through a round body serves it best
constexpr float kReachWeight = 0.02F;   // so that it runs to the very tip of a thin tail, which has little skin

struct AxisEnd {
  int patch;
  PatchField distances;
};

float interpolated(std::span<const float> values, float share) {
  const float place = saturate(share) * static_cast<float>(count(values) - 1);
  const int first = std::min(static_cast<int>(place), count(values) - 2);
  return mix(values[first], values[first + 1], place - static_cast<float>(first));
}

std::vector<AxisEnd> candidate_ends(const BodySurface& body, const LimbLayout& layout, std::span<const int> marked) {
  std::vector<AxisEnd> ends;
  const auto offer = [&](int patch) {
    const auto is_same = [&](const AxisEnd& end) { return end.distances[patch] < kSameEndWithin * body.size; };
    if (std::ranges::none_of(ends, is_same)) ends.push_back({patch, body.geodesics.distances(patch)});
  };
  for (const int patch : marked) ends.push_back({patch, body.geodesics.distances(patch)});
  for (const Protrusion& protrusion : body.protrusions) {
    const bool is_aside =
        layout.symmetric && std::abs(layout.plane.height(body.position(protrusion.tip))) > kSameEndWithin * body.size;
    if (layout.set_of[protrusion.tip] < 0 && !is_aside && count(ends) < kTipEnds) offer(protrusion.tip);
  }
  const Vec3 normal = layout.plane.normal;
  const Vec3 first = unit_or(flattened(kY, normal), any_perpendicular(normal));
  for (int d = 0; d < kOutlineEnds; ++d) {
    const Vec3 direction = angleAxis(2 * kPi * static_cast<float>(d) / kOutlineEnds, normal) * first;
    offer(best_index(body.patch_count(), [&](int p) {
      if (layout.set_of[p] >= 0 || body.graph.patches[p].hidden) return -kInfinity;
      return dot(body.position(p), direction) - std::abs(layout.plane.height(body.position(p)));
    }));
  }
  return ends;
}

// The rings of skin between two ends, by the difference of the distances to them. That is constant along a limb.
std::vector<Ring> rings_between(const BodySurface& body, const LimbLayout& layout, const PatchField& places) {
  std::vector<Ring> rings(kAxisRings + 1, {.radius = kInfinity});
  for (int round = 0; round < 3; ++round) {
    std::vector<Ring> sums(rings.size());
    std::vector<float> weights(rings.size(), 0);
    for (int p = 0; p < body.patch_count(); ++p) {
      const Patch& patch = body.graph.patches[p];
      if (layout.set_of[p] >= 0) continue;
      const float flesh = patch.hidden ? 0 : saturate(patch.thickness / (kThinBelow * body.graph.spacing));
      const float place = places[p] * kAxisRings;
      const int below = std::min(static_cast<int>(place), kAxisRings - 1);
      for (const int r : {below, below + 1}) {
        const float gap = distance(patch.position, rings[r].centre);
        const float outlier = round < 2 ? 0 : square(square(gap / (kOutlierRadii * rings[r].radius + 1e-20F)));
        const float weight =
            patch.area * (kThinPull + flesh) * (1 - std::abs(place - static_cast<float>(r))) / (1 + outlier);
        weights[r] += weight;
        sums[r].centre += weight * patch.position;
        sums[r].radius += weight * gap;
        sums[r].thickness += weight * patch.thickness;
      }
    }
    for (int r = 0; r <= kAxisRings; ++r) {
      if (weights[r] > 0)
        rings[r] = {sums[r].centre / weights[r], sums[r].radius / weights[r], weights[r],
                    sums[r].thickness / weights[r]};
    }
  }
  return rings;
}

// Rings with no skin, as on a bridge between pieces, copy the one before.
void fill_and_smooth(std::vector<Ring>& rings) {
  for (int r = 1; r < kAxisRings; ++r) {
    if (std::isinf(rings[r].radius)) rings[r] = rings[r - 1];
  }
  for (int round = 0; round < 2; ++round) {
    const std::vector<Ring> before = rings;
    for (int r = 1; r < kAxisRings; ++r) {
      rings[r].radius = (before[r - 1].radius + 2 * before[r].radius + before[r + 1].radius) / 4;
      rings[r].thickness = (before[r - 1].thickness + 2 * before[r].thickness + before[r + 1].thickness) / 4;
    }
  }
}

// A spine cannot bend within its own thickness, so each centre is smoothed over about the radius there.
void stiffen(std::vector<Ring>& rings, float step) {
  for (int round = 0; round < kMostStiffening; ++round) {
    const std::vector<Ring> before = rings;
    for (int r = 1; r < kAxisRings; ++r) {
      const float rounds = 1 + 2 * square(kStiffRadii * rings[r].radius / step);
      const Vec3 smooth = (before[r - 1].centre + 2.F * before[r].centre + before[r + 1].centre) / 4.F;
      rings[r].centre = mix(before[r].centre, smooth, saturate(rounds / kMostStiffening));
    }
  }
}

// The turning of the axis, weighted by the flesh that it would bend. In sizes.
float bending_of(const BodyAxis& axis, float size) {
  constexpr float kStep = 0.1F;
  float sum = 0;
  for (int i = 1; i < 10; ++i) {
    const float share = kStep * static_cast<float>(i);
    const float turn = angle_between(axis.at(share) - axis.at(share - kStep), axis.at(share + kStep) - axis.at(share));
    sum += turn * axis.radius(share);
  }
  return sum / size;
}

float misfit_of(const BodySurface& body, const LimbLayout& layout, std::span<const Vec3> points) {
  float sum = 0;
  float area = 1e-30F;
  for (int p = 0; p < body.patch_count(); p += kMisfitStride) {
    const Patch& patch = body.graph.patches[p];
    if (layout.set_of[p] >= 0 || patch.hidden) continue;
    float nearest = kInfinity;
    for (const Vec3 point : points) nearest = std::min(nearest, length_squared(point - patch.position));
    sum += patch.area * std::sqrt(nearest);
    area += patch.area;
  }
  return sum / area / body.size;
}

BodyAxis axis_between(const BodySurface& body, const LimbLayout& layout, const AxisEnd& tail, const AxisEnd& head) {
  const float apart = std::max(tail.distances[head.patch], 1e-20F);
  BodyAxis axis{.ends = {tail.patch, head.patch}, .apart = apart, .shares = PatchField(body.patch_count())};
  for (int p = 0; p < body.patch_count(); ++p)
    axis.shares[p] = saturate((tail.distances[p] - head.distances[p] + apart) / (2 * apart));
  std::vector<Ring> rings = rings_between(body, layout, axis.shares);
  rings.front() = {body.position(tail.patch)};
  rings.back() = {body.position(head.patch)};
  fill_and_smooth(rings);
  stiffen(rings, apart / kAxisRings);
  std::vector<Vec3> points;
  std::vector<float> reached;
  for (const Ring& ring : rings) {
    const Vec3 point = ring.centre - layout.plane.normal * (layout.symmetric ? layout.plane.height(ring.centre) : 0);
    reached.push_back(points.empty() ? 0 : reached.back() + distance(points.back(), point));
    points.push_back(point);
  }
  for (float& share : reached) share /= std::max(reached.back(), 1e-20F);
  for (float& share : axis.shares) share = interpolated(reached, share);
  for (int s = 0, r = 0; s < kAxisSamples; ++s) {
    const float share = static_cast<float>(s) / (kAxisSamples - 1);
    while (r + 1 < kAxisRings && reached[r + 1] < share) ++r;
    const float onward = saturate((share - reached[r]) / std::max(reached[r + 1] - reached[r], 1e-9F));
    axis.radii.push_back(mix(rings[r].radius, rings[r + 1].radius, onward));
    axis.thicknesses.push_back(mix(rings[r].thickness, rings[r + 1].thickness, onward));
  }
  axis.line = Path(points);
  axis.misfit =
      misfit_of(body, layout, points) + kBendingWeight * bending_of(axis, body.size) - kReachWeight * apart / body.size;
  return axis;
}

}  // namespace

float BodyAxis::radius(float share) const { return interpolated(radii, share); }

float BodyAxis::thickness(float share) const { return interpolated(thicknesses, share); }

BodyAxis::Nape BodyAxis::nape_beyond(float from) const {
  Nape nape{from, 0};
  float bulge = 1e-20F;
  for (int s = kAxisSamples - 1; static_cast<float>(s) > from * (kAxisSamples - 1) && s >= 0; --s) {
    bulge = std::max(bulge, radii[s]);
    // A swollen nose is no head, so the depth is also judged against the body's own radius.
    const float depth = (bulge - radii[s]) / std::max(bulge, radius(from));
    if (depth > nape.depth) nape = {static_cast<float>(s) / (kAxisSamples - 1), depth};
  }
  return nape;
}

float BodyAxis::share_of(const Limb& limb) const {
  if (limb.rim.empty()) return shares[limb.protrusion->tip];
  float sum = 0;
  for (const int p : limb.rim) sum += shares[p];
  return sum / static_cast<float>(count(limb.rim));
}

BodyAxis BodyAxis::reversed() const {
  BodyAxis other = *this;
  std::ranges::reverse(other.ends);
  std::ranges::reverse(other.radii);
  std::ranges::reverse(other.thicknesses);
  other.line = Path(std::vector(line.points().rbegin(), line.points().rend()));
  for (float& share : other.shares) share = 1 - share;
  return other;
}

std::vector<BodyAxis> find_axes(const BodySurface& body, const LimbLayout& layout, std::span<const LimbMark> marks) {
  std::array fixed{-1, -1};
  for (const LimbMark& mark : marks) {
    if (mark.role == PartKind::tail) fixed[0] = body.nearest_patch(mark.place);
    if (mark.role == PartKind::neck) fixed[1] = body.nearest_patch(mark.place);
  }
  std::vector<int> marked(fixed.begin(), fixed.end());
  std::erase(marked, -1);
  const std::vector<AxisEnd> ends = candidate_ends(body, layout, marked);
  std::vector<BodyAxis> axes;
  for (int a = 0; a < count(ends); ++a) {
    for (int b = 0; b < a; ++b) {
      const auto is_used = [&](int patch) { return patch == ends[a].patch || patch == ends[b].patch; };
      if (std::ranges::all_of(marked, is_used)) axes.push_back(axis_between(body, layout, ends[a], ends[b]));
    }
  }
  std::erase_if(axes, [](const BodyAxis& axis) { return !(axis.length() > 0); });
  std::ranges::stable_sort(axes, {}, &BodyAxis::misfit);
  axes.resize(std::min(count(axes), kAxesKept));
  for (const BodyAxis& axis : std::vector(axes)) axes.push_back(axis.reversed());
  std::erase_if(axes, [&](const BodyAxis& axis) {
    return (fixed[0] >= 0 && axis.ends[0] != fixed[0]) || (fixed[1] >= 0 && axis.ends[1] != fixed[1]);
  });
  return axes;
}

}  // namespace pinion::fitting
