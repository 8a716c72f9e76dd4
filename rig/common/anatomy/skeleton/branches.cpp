#include "rig/common/anatomy/skeleton/branches.h"

#include "core/animation/path.h"

namespace pinion {
namespace {

constexpr int kLateralsTried = 72;         // over half a turn
constexpr float kSnapToAxis = 0.14F;       // radians: a creature this near a world axis is posed, not turned
constexpr float kLeastSeparation = 0.01F;  // of the creature's size: twins' joints nearer than this show no direction
constexpr float kMostTwinSkew = 0.7F;      // the sine of the angle by which a pose may turn one girdle
constexpr float kMostCopySkew = 0.95F;     // the same, where the two are copies of one shape

constexpr float kLargestLimb = 0.35F;      // of the skin
constexpr float kClearSeparation = 0.05F;  // of the creature's size: enough to show a direction exactly
constexpr float kLeastTwinLength = 0.4F;   // of the other twin's, which may hold a prop

float ratio_of(float a, float b) { return std::max(a, b) > 0 ? std::min(a, b) / std::max(a, b) : 1; }

// To its last joint where it has several, since artists mirror joints more exactly than weights.
float own_length(std::span<const Vec3> points) {
  return Path(points.size() > 3 ? points.first(points.size() - 1) : points).length();
}

// Two branches, point for point along their longest chains.
class BranchMatch {
 public:
  BranchMatch(const BoneGraph& graph, int a, int b, float separation = kLeastSeparation)
      : first_(graph.points_of(graph.longest_chain(a))),
        second_(graph.points_of(graph.longest_chain(b))),
        length_(std::max({graph[a].reach, graph[b].reach, kLeastSeparation * graph.size()})),
        lengths_alike(
            std::max(ratio_of(own_length(first_), own_length(second_)), ratio_of(graph[a].reach, graph[b].reach))),
        areas_alike(ratio_of(graph[a].total_area, graph[b].total_area)),
        is_copy(count(first_) == count(second_) && count(first_) > 2 && lengths_alike > 0.95F && areas_alike > 0.85F) {
    const int shared = std::min(count(first_), count(second_));
    while (parting_ + 1 < shared && length(apart()) < separation * graph.size()) ++parting_;
  }

  // From the second to the first, where they first part.
  Vec3 apart() const { return first_[parting_] - second_[parting_]; }
  // 0 if they part as mirror images do, and 1 or more if the mirror explains nothing.
  float skew(const Plane& plane) const {
    return (distance(plane.mirror(first_[parting_]), second_[parting_]) + 1e-20F) / (length(apart()) + 1e-20F);
  }
  // From 1 if their bones have the same lengths one by one, as twins' nearly always do, to 0.
  float bones_alike() const {
    if (count(first_) != count(second_)) return 0;
    float difference = 0;
    for (int i = 1; i < std::max(count(first_) - 1, 2); ++i)
      difference += std::abs(distance(first_[i - 1], first_[i]) - distance(second_[i - 1], second_[i]));
    return smoothstep(0.2F, 0.03F, difference / length_);
  }
  // The mean gap between one and the other's mirror image, in their own lengths.
  float mirror_gap(const Plane& plane) const {
    const int shared = std::min(count(first_), count(second_));
    float sum = 0;
    for (int i = 0; i < shared; ++i) sum += distance(plane.mirror(first_[i]), second_[i]);
    return sum / static_cast<float>(shared) / length_;
  }

 private:
  std::vector<Vec3> first_;
  std::vector<Vec3> second_;
  float length_;
  int parting_ = 0;

 public:
  float lengths_alike;
  float areas_alike;
  bool is_copy;
};

// The level direction across which like siblings mirror each other, and along which the rest of the body runs least.
Vec3 vote_for_lateral(const BoneGraph& graph) {
  std::array<Vec3, kLateralsTried> normals;
  for (int n = 0; n < kLateralsTried; ++n)
    normals[n] = angleAxis(kPi * static_cast<float>(n) / kLateralsTried, kY) * kX;
  std::array<float, kLateralsTried> votes{1e-4F};  // where nothing tells, the creature faces along Z
  std::vector<float> paired(graph.bones.size(), 0);
  for (int b = 1; b < count(graph.bones); ++b) {
    const BoneGraph::Bone& parent = graph[graph[b].parent];
    paired[b] = paired[graph[b].parent];
    std::array<float, kLateralsTried> best{};
    for (const int other : parent.children) {
      if (other == b || ratio_of(graph[b].reach, graph[other].reach) < kLeastTwinLength) continue;
      const BranchMatch match(graph, b, other);
      // A neck and a tail may happen to be as long and as large as each other.
      const float alike = mix(0.2F, 1.F, match.bones_alike()) * smoothstep(0.7F, 1.F, match.lengths_alike) *
                          smoothstep(0.1F, 0.7F, match.areas_alike);
      paired[b] = std::max(paired[b], alike);
      for (int n = 0; n < kLateralsTried; ++n) {
        const Plane plane{parent.place, normals[n]};
        best[n] = std::max(best[n], alike * saturate(1 - match.skew(plane)) / (1 + match.mirror_gap(plane)));
      }
    }
    const float weight = std::sqrt(graph[b].total_area) * graph[b].reach * (1 - paired[graph[b].parent]);
    const Vec3 step = graph[b].skin.middle - parent.skin.middle;
    const float step_weight = graph[b].skin.area > 0 && parent.skin.area > 0 ? 0.3F * (1 - paired[b]) : 0;
    for (int n = 0; n < kLateralsTried; ++n)
      votes[n] += (weight * best[n] - step_weight * std::abs(dot(step, normals[n]))) / graph.size();
  }
  return normals[best_index(kLateralsTried, [&](int n) { return votes[n]; })];
}

class BranchFinder {
 public:
  BranchFinder(const BoneGraph& graph, std::optional<Vec3> forward) : graph_(graph) {
    result.lateral = forward ? cross(kY, *forward) : vote_for_lateral(graph);
    result.on_middle.assign(graph.bones.size(), false);
    result.on_middle[0] = true;
    std::vector<int> singles;
    for (int b = 0; b < count(graph.bones); ++b) {
      if (!result.on_middle[b]) continue;
      std::vector<int> rest = graph[b].children;
      for (const auto& [first, second] : take_twins(rest, b)) add_limbs_of({first, second}, b);
      for (const int child : rest) {
        result.on_middle[child] = !grows_aside(child);
        if (!result.on_middle[child]) singles.push_back(child);
      }
    }
    // Twins that the rigger hung from different joints.
    for (const auto& [first, second] : take_twins(singles, 0)) add_limbs_of({first, second}, graph[first].parent);
    for (const int single : singles) add_limbs_of({single}, graph[single].parent);
    if (!forward) refine_lateral();
  }

  Branches result;

 private:
  bool holds_mark(int top, std::initializer_list<PartKind> kinds) const {
    return std::ranges::any_of(graph_.subtree(top),
                               [&](int bone) { return graph_[bone].marked && contains(kinds, *graph_[bone].marked); });
  }
  bool is_marked_middle(int top) const { return holds_mark(top, {PartKind::spine, PartKind::neck, PartKind::tail}); }

  // Removes the pairs that it finds from `tops`, best first. They are mirrored in the plane through `base`.
  std::vector<std::array<int, 2>> take_twins(std::vector<int>& tops, int base) const {
    const Plane plane{graph_[base].place, result.lateral};
    std::vector<std::pair<float, std::array<int, 2>>> options;
    for (const int a : tops) {
      for (const int b : tops) {
        if (a >= b || ratio_of(graph_[a].reach, graph_[b].reach) < kLeastTwinLength) continue;
        const BranchMatch match(graph_, a, b);
        const bool named_so = graph_[a].named_side != Side::centre &&
                              graph_[a].named_side == opposite(graph_[b].named_side) && match.lengths_alike > 0.8F;
        if (!named_so && match.skew(plane) > (match.is_copy ? kMostCopySkew : kMostTwinSkew)) continue;
        if (is_marked_middle(a) || is_marked_middle(b)) continue;
        const float cost = match.skew(plane) + match.mirror_gap(plane) + 2 * (1 - match.lengths_alike) +
                           (1 - match.areas_alike) - (named_so ? 1.F : 0.F);
        options.emplace_back(cost, dot(match.apart(), result.lateral) > 0 ? std::array{a, b} : std::array{b, a});
      }
    }
    std::ranges::sort(options);
    std::vector<std::array<int, 2>> twins;
    for (const auto& [cost, pair] : options) {
      if (!contains(tops, pair[0]) || !contains(tops, pair[1])) continue;
      twins.push_back(pair);
      std::erase_if(tops, [&](int top) { return contains(twins.back(), top); });
    }
    return twins;
  }

  // A branch with no twin is part of the middle line, unless it leaves that sideways and carries no twins itself.
  bool grows_aside(int top) const {
    const BoneGraph::Bone& parent = graph_[graph_[top].parent];
    if (is_marked_middle(top)) return false;
    if (graph_[top].marked) return true;
    if (count(parent.children) == 1 && !graph_[top].is_loose) return false;
    const Vec3 start = graph_[top].skin.middle - parent.place;
    const Vec3 whole = graph_[top].total_middle - parent.place;
    const auto is_sideways = [&](Vec3 way) { return std::abs(dot(way, result.lateral)) > 0.5F * length(way); };
    const bool aside = is_sideways(start) && is_sideways(whole) && length(whole) > parent.skin.radius;
    return (aside || graph_[top].named_side != Side::centre) && graph_[top].total_area < kLargestLimb;
  }

  // Whether two sibling branches are the ribs of one membrane or fan: both are flat, or their skins meet beyond their
  // first bones.
  bool are_webbed(int a, int b) const {
    if (std::min(graph_.flatness_of(a), graph_.flatness_of(b)) > 0.5F) return true;
    const std::vector<int> others = graph_.subtree(b);
    float shared = 0;
    for (const int bone : graph_.subtree(a)) {
      for (const int other : others)
        shared += bone == a && other == b ? 0 : graph_[bone].skin.contact_with(graph_[other].joint);
    }
    return shared > 0.15F * std::min(graph_[a].total_area, graph_[b].total_area);
  }

  // One branch holds several limbs if it soon forks into long chains, as a spider's legs do from one anchor.
  std::vector<int> limbs_in(int top) const {
    for (const int fork : graph_.longest_chain(top)) {
      if (graph_[fork].reach < 0.8F * graph_[top].reach) break;
      std::vector<int> chains;
      for (const int child : graph_[fork].children) {
        const bool is_long = graph_[child].reach > 0.5F * graph_[fork].reach && !graph_[child].children.empty();
        if (is_long && std::ranges::none_of(chains, [&](int other) { return are_webbed(child, other); }))
          chains.push_back(child);
      }
      if (count(chains) < 2) continue;
      std::vector<int> limbs;
      for (const int chain : chains) append(limbs, limbs_in(chain));
      return limbs;
    }
    return {top};
  }

  void add_limbs_of(const std::vector<int>& tops, int base) {
    std::vector<std::vector<int>> sides;
    sides.reserve(tops.size());
    for (const int top : tops) sides.push_back(limbs_in(top));
    if (count(sides.front()) == 1 || count(sides.front()) != count(sides.back())) {
      result.pairs.push_back({tops, base});
      return;
    }
    std::vector<int> limbs;
    for (const std::vector<int>& side : sides) append(limbs, side);
    for (const auto& [first, second] : take_twins(limbs, base)) result.pairs.push_back({{first, second}, base});
    for (const int single : limbs) result.pairs.push_back({{single}, base});
  }

  // The vote is coarse; twins' own joints give the direction exactly.
  void refine_lateral() {
    Vec3 sum(0);
    for (const Branches::Pair& pair : result.pairs) {
      if (count(pair.tops) < 2) continue;
      const Vec3 apart = flattened(BranchMatch(graph_, pair.tops[0], pair.tops[1], kClearSeparation).apart(), kY);
      sum += unit_or(apart, Vec3(0)) * graph_[pair.tops[0]].total_area;
    }
    if (dot(unit_or(sum, Vec3(0)), result.lateral) > kMostTwinSkew) result.lateral = normalize(sum);
    for (const Vec3 axis : {kX, -kX, kZ, -kZ}) {
      if (angle_between(result.lateral, axis) < kSnapToAxis) result.lateral = axis;
    }
  }

  const BoneGraph& graph_;
};

}  // namespace

Branches find_branches(const BoneGraph& graph, std::optional<Vec3> forward) {
  return BranchFinder(graph, forward).result;
}

}  // namespace pinion
