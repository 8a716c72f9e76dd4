#include "rig/common/anatomy/chains.h"

#include "core/mesh/topology.h"

namespace pinion {
namespace {

constexpr int kHandCells = 250'000;

// The mean squared distance from the way to the straight bones between two shares of it.
float straightness_error(const Path& way, float from, float to) {
  constexpr int kSamples = 12;
  float sum = 0;
  for (int i = 1; i < kSamples; ++i) {
    const Vec3 point = way.at_share(mix(from, to, static_cast<float>(i) / kSamples));
    sum += length_squared(point - nearest_on_segment(point, way.at_share(from), way.at_share(to)));
  }
  return sum / kSamples * (to - from) / square(way.length());
}

}  // namespace

std::vector<float> shares_along(std::span<const Vec3> points) {
  std::vector<float> shares{0};
  for (int i = 1; i < count(points); ++i) shares.push_back(shares.back() + distance(points[i - 1], points[i]));
  for (float& share : shares) share /= std::max(shares.back(), 1e-20F);
  return shares;
}

std::vector<Vec3> guides_along(const Path& way, std::vector<float> shares) {
  const std::vector<float> typical = shares;
  for (int round = 0; round < 3 && way.length() > 0; ++round) {
    for (int g = 1; g + 1 < count(shares); ++g) {
      const auto share_at = [&](int step) {
        return mix(shares[g - 1], shares[g + 1], 0.1F + 0.02F * static_cast<float>(step));
      };
      shares[g] = share_at(best_index(41, [&](int step) {
        const float share = share_at(step);
        return -straightness_error(way, shares[g - 1], share) - straightness_error(way, share, shares[g + 1]) -
               0.012F * square(share - typical[g]);
      }));
    }
  }
  std::vector<Vec3> guides(shares.size());
  std::ranges::transform(shares, guides.begin(), [&](float share) { return way.at_share(share); });
  return guides;
}

std::vector<Vec3> wing_arm(const Stance& stance, int tip_voxel, float body_half_width, std::span<const Vec3> typical) {
  constexpr int kSlices = 24;
  const Vec3 tip = stance.position(tip_voxel);
  const float side = tip.x < 0 ? -1 : 1;
  const std::vector<int> wing =
      stance.interior->region(tip_voxel, [&](Vec3 place) { return place.x * side > body_half_width; });
  Vec3 root(0);
  float weight = 0;
  for (const int voxel : wing) {
    const float near_body =
        std::exp(-(stance.position(voxel).x * side - body_half_width) / (0.02F * stance.box.extent().x));
    root += stance.position(voxel) * near_body, weight += near_body;
  }
  root /= weight;
  // Slices run from front to back, so a raised or swept wing is cut like a level one.
  const Vec3 outward = (tip - root) * Vec3(1, 1, 0);
  if (length(outward) < 4 * stance.interior->cell_size()) return {};
  const auto share_of = [&](Vec3 place) { return dot(place - root, outward) / length_squared(outward); };
  std::vector<std::vector<Vec3>> slices(kSlices);
  for (const int voxel : wing)
    slices[std::clamp(static_cast<int>(share_of(stance.position(voxel)) * kSlices), 0, kSlices - 1)].push_back(
        stance.position(voxel));
  std::erase_if(slices, [](const auto& slice) { return slice.empty(); });

  const auto behind_edge = [&](int index, float chord_share) {
    const Box box = bounds_of(slices[index]);
    const float z = box.high.z - chord_share * box.extent().z;
    Vec3 sum(0);
    float total = 1e-20F;
    for (const Vec3 place : slices[index]) {
      const float nearness = 1 / (1 + square(square((place.z - z) / stance.interior->cell_size())));
      sum += place * nearness, total += nearness;
    }
    return sum / total;
  };
  const auto slice_at = [&](Vec3 guide) {
    const float share = (std::abs(guide.x) - std::abs(typical[0].x)) / (1 - std::abs(typical[0].x));
    return std::clamp(static_cast<int>(share * static_cast<float>(count(slices))), 0, count(slices) - 1);
  };
  // The wrist is where the leading edge stands farthest forward, if it does so near the usual place.
  const int usual = slice_at(typical[2]), wrist = best_index(count(slices), [&](int i) {
                                            return bounds_of(slices[i]).high.z / length(outward) -
                                                   1.5F * square(static_cast<float>(i - usual) / kSlices);
                                          });
  std::vector<Vec3> guides{
      behind_edge(0, 0.22F),
      behind_edge(std::max(slice_at(typical[1]) * wrist / std::max(usual, 1), std::min(1, wrist)), 0.4F),
      behind_edge(wrist, 0.12F)};
  guides[0] -= normalize(outward) * (0.3F * body_half_width);
  for (int g = 3; g < count(typical); ++g)
    guides.push_back(behind_edge(std::min(std::max(slice_at(typical[g]), wrist + g), count(slices) - 1), 0.18F));
  if (std::abs(typical.back().x) >= 1) guides.back() = tip;
  return guides;
}

std::vector<Path> find_digits(const Stance& stance, Vec3 wrist, Vec3 end) {
  const TriangleMesh& whole = stance.surface->mesh();
  const float reach = distance(wrist, end);
  TriangleMesh hand;
  for (const Triangle& triangle : whole.triangles) {
    const std::array corners{whole.positions[triangle[0]], whole.positions[triangle[1]], whole.positions[triangle[2]]};
    const auto is_near = [&](Vec3 corner) {
      return distance(corner, mix(wrist, end, 0.3F)) < 1.1F * reach && corner.x * wrist.x >= 0;
    };
    if (std::ranges::all_of(corners, is_near)) hand.add(corners, std::array<Triangle, 1>{{{0, 1, 2}}});
  }
  if (hand.triangles.empty()) return {};
  const Interior interior(SurfaceQuery(std::move(hand)), kHandCells,
                          [&](const Interior::Voxel& voxel) { return voxel.depth - distance(voxel.position, wrist); });
  const Vec3 outward = unit_or(end - wrist, kZ);
  std::vector<Path> digits;
  for (const auto& [voxel, prominence] :
       interior.tips(0.15F * reach, [&](Vec3 place) { return dot(place - wrist, outward) > 0; })) {
    const Path way(interior.way_to_core(voxel));
    if (dot(way.points().front() - wrist, outward) < 0.3F * reach) continue;
    std::vector<Vec3> points;
    for (int i = 8; i >= 0; --i)
      points.push_back(way.at(std::clamp(1.3F * prominence, 0.4F * reach, 0.5F * reach) * static_cast<float>(i) / 8));
    digits.emplace_back(points);
  }
  return digits;
}

std::optional<Vec3> find_ball(const Stance& stance, Vec3 place, float within) {
  const TriangleMesh& mesh = stance.surface->mesh();
  const std::vector<int> pieces = Adjacency(count(mesh.positions), mesh.triangles).component_labels();
  std::vector<Box> boxes(label_count(pieces));
  for (int v = 0; v < count(pieces); ++v) boxes[pieces[v]].add(mesh.positions[v]);
  std::optional<Vec3> found;
  for (const Box& box : boxes) {
    const Vec3 extent = box.extent();
    const bool round = std::min({extent.x, extent.y, extent.z}) > 0.35F * box.diagonal() && box.diagonal() < within;
    if (round && box.centre().x * place.x > 0 && std::abs(box.centre().x) > 0.3F * extent.x &&
        distance(box.centre(), place) < within) {
      found = box.centre(), within = std::max(distance(box.centre(), place), box.diagonal());
    }
  }
  return found;
}

}  // namespace pinion
