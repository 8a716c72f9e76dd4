#include "core/binding/claims.h"

#include "core/parallel.h"

namespace pinion {
namespace {

constexpr int kBonesTried = 24;
// These were tuned against artists' weights; docs/performance.md has the figures.
constexpr float kAirCost = 2;        // of a way through the air, on top of its length
constexpr float kThinGap = 0.25F;    // of the way: even a thin gap means another limb, and counts as this much air
constexpr float kGirthPower = 0.5F;  // how much a thick bone is favoured
constexpr float kFacingShare = 0.75F;
constexpr float kOvershootCost = 2;   // of the way past a bone's end
constexpr float kTrimmedEnd = 0.12F;  // of a bone, so that neighbours never tie at their joint
constexpr float kSharpness = 10;      // of the contest between bones
constexpr float kFirmness = 3.3F;

struct PointNormal {
  Vec3 axis{0};     // right up to its sign, even where faces are flipped
  Vec3 outward{0};  // zero where the faces' winding does not tell
};

std::vector<PointNormal> vertex_normals(const SkinVolume& volume) {
  const auto& [positions, triangles] = volume.mesh();
  std::vector<Mat3> spreads(positions.size(), Mat3(0));
  std::vector<PointNormal> normals(positions.size());
  std::vector<Box> boxes(volume.piece_count);
  for (int v = 0; v < count(positions); ++v) boxes[volume.pieces[v]].add(positions[v]);
  // A piece faces outwards if it winds about its own middle that way.
  std::vector<double> windings(volume.piece_count, 0);
  for (const Triangle& triangle : triangles) {
    const Vec3 normal = area_normal(positions, triangle);
    const int piece = volume.pieces[triangle[0]];
    windings[piece] += dot(normal, positions[triangle[0]] - boxes[piece].centre());
    for (const int v : triangle) {
      spreads[v] += outerProduct(normal, unit_or(normal, Vec3(0)));
      normals[v].outward += normal;
    }
  }
  for (int v = 0; v < count(positions); ++v) {
    const Mat3& spread = spreads[v];
    const Vec3 start = unit_or(spread[best_index(3, [&](int axis) { return spread[axis][axis]; })], kY);
    normals[v].axis = unit_or(spread * unit_or(spread * start, kY), kY);
    const bool faces_agree = length(normals[v].outward) > 0.7F * (spread[0][0] + spread[1][1] + spread[2][2]);
    const float sense = windings[volume.pieces[v]] < 0 ? -1 : 1;
    normals[v].outward = faces_agree ? normalize(normals[v].outward) * sense : Vec3(0);
  }
  return normals;
}

class BoneContest {
 public:
  BoneContest(const SkinVolume& volume, const JointTree& tree, std::span<const SeatedBone> bones, float smoothness)
      : volume_(volume), tree_(tree), bones_(bones), smoothness_(smoothness) {
    // A thick trunk's bone reaches farther than a thin leg's: otherwise legs would claim the belly between them.
    for (const SeatedBone& bone : bones)
      handicaps_.push_back(std::pow(std::max(2 * bone.radius / volume.size, 0.01F), -kGirthPower));
  }

  void claim(int point, const PointNormal& normal, ClaimedSurface& surface) const {
    claim(point, normal, Layer::skin, surface);
    if (surface.is_cover[point] && surface.slacks[point] > kHangsFree * volume_.size)
      claim(point, normal, Layer::hanging, surface);
  }

 private:
  // Skin belongs to a bone, and what hangs clear of the body to the nearest limb, which would push it.
  enum class Layer { skin, hanging };

  void claim(int point, const PointNormal& normal, Layer layer, ClaimedSurface& surface) const {
    thread_local std::vector<Candidate> candidates;
    const Vec3 place = surface.graph.positions[point];
    candidates.clear();
    for (int b = 0; b < count(bones_); ++b) candidates.push_back(candidate(place, normal.axis, b, layer));
    const int tried = std::min(count(candidates), kBonesTried);
    std::ranges::partial_sort(candidates, candidates.begin() + tried, {}, &Candidate::least_cost);
    candidates.resize(tried);

    const Candidate* best = &candidates.front();
    for (Candidate& each : candidates) {
      if (each.least_cost > 1.3F * best->cost) break;
      const float air = volume_.air_between(place, each.goal) / each.gap;
      // Where limbs overlap there is no air between them, but the other one's bone is in front of the skin.
      // The other thigh is in front of a crotch too, and its claim there is what tells a crotch from a thigh.
      const bool in_front = dot(normal.outward, each.goal - place) > 0.3F * each.gap &&
                            !tree_.are_siblings(each.bone->joint, candidates.front().bone->joint);
      each.detour = 1 + kAirCost * (air + (in_front ? kThinGap : std::min(10 * air, kThinGap)));
      each.cost = each.least_cost * each.detour;
      if (each.cost < best->cost) best = &each;
    }
    surface.claims[point] = {shares_of(candidates, best->cost),
                             kFirmness / (square(smoothness_ * best->gap) * best->detour)};
    surface.gaps[point] = best->gap;
    surface.slacks[point] = best->gap - best->bone->radius;
  }

  struct Candidate {
    const SeatedBone* bone;
    Vec3 goal;
    float gap;
    float least_cost;  // if the way is all inside
    float detour = 1;
    float cost = kInfinity;
  };

  Candidate candidate(Vec3 place, Vec3 axis, int b, Layer layer) const {
    const SeatedBone& bone = bones_[b];
    const Vec3 goal =
        nearest_on_segment(place, mix(bone.start, bone.end, kTrimmedEnd), mix(bone.end, bone.start, kTrimmedEnd));
    const float gap = std::max(distance(place, goal), 1e-4F * volume_.size);
    // A bone straight beneath the skin counts for more than one that lies off to the side.
    const float facing = std::abs(dot(axis, goal - place)) / gap;
    // Past its end a bone soon gives way to the next, however much thicker it is.
    const float beyond = std::max(dot(place - goal, unit_or(bone.end - bone.start, Vec3(0))), 0.F) *
                         (bone.open_ended ? 0 : kOvershootCost);
    const float way = std::hypot(gap, beyond);
    const float cost = layer == Layer::skin ? way * handicaps_[b] : std::max(way - bone.radius, 0.3F * way);
    return {&bone, goal, gap, cost / mix(1.F, facing, kFacingShare)};
  }

  // Of one joint's several bones only the best counts.
  static VertexWeights shares_of(std::span<const Candidate> candidates, float best_cost) {
    thread_local WeightSum sum;
    for (const Candidate& each : candidates) {
      const auto outdoes = [&](const Candidate& other) {
        return other.bone->joint == each.bone->joint && std::pair(other.cost, &other) < std::pair(each.cost, &each);
      };
      if (each.cost < kInfinity && std::ranges::none_of(candidates, outdoes))
        sum.add(each.bone->joint, std::pow(best_cost / each.cost, kSharpness));
    }
    return sum.take();
  }

  const SkinVolume& volume_;
  const JointTree& tree_;
  std::span<const SeatedBone> bones_;
  float smoothness_;
  std::vector<float> handicaps_;
};

}  // namespace

void claim_bones(const SkinVolume& volume, const JointTree& tree, std::span<const SeatedBone> bones, float smoothness,
                 ClaimedSurface& surface) {
  const int points = count(surface.graph.positions);
  const std::vector<PointNormal> fine_normals = vertex_normals(volume);
  std::vector<PointNormal> normals(points);
  surface.pieces.resize(points);
  for (int v = 0; v < count(surface.point_of); ++v) {
    const int point = surface.point_of[v];
    surface.pieces[point] = volume.pieces[v];
    if (volume.mesh().positions[v] == surface.graph.positions[point]) normals[point] = fine_normals[v];
  }
  std::vector<bool> has_bone(volume.piece_count);
  for (const SeatedBone& bone : bones) {
    if (bone.piece >= 0) has_bone[bone.piece] = true;
  }
  for (const int piece : surface.pieces) surface.is_cover.push_back(!has_bone[piece]);
  surface.claims.resize(points);
  surface.gaps.resize(points);
  surface.slacks.resize(points);
  const BoneContest contest(volume, tree, bones, smoothness);
  parallel_each(points, 64, [&](int point) { contest.claim(point, normals[point], surface); });
}

}  // namespace pinion
