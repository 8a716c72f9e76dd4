#include "rig/common/anatomy/skeleton/branch_traits.h"

#include "core/animation/path.h"
#include "rig/framework/document/names.h"

namespace pinion {
namespace {

// A limb's lowest point above the floor, as a share of the height that it starts from.
constexpr float kOnGround = 0.12F;
constexpr float kOffGround = 0.45F;
// The range of a limb's elevation in one clip, in radians.
constexpr float kLeastBeat = 0.5F;
constexpr float kFullBeat = 1.2F;

float median_of(std::vector<float> values) {
  const auto middle = values.begin() + count(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

float support_at(float lowest, float start, float floor, float limb_length) {
  // A sprawled leg starts hardly above the floor.
  const float height = std::max(start - floor, 0.3F * limb_length) + 1e-20F;
  return 1 - smoothstep(kOnGround, kOffGround, (lowest - floor) / height);
}

float longest_step(std::span<const Vec3> points) {
  float longest = 1e-20F;
  for (int i = 1; i < count(points); ++i) longest = std::max(longest, distance(points[i - 1], points[i]));
  return longest;
}

bool has_clip_called(const SkeletonEvidence& evidence, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(evidence.clips, [&](const SkeletonEvidence::Clip& clip) {
    const std::string name = lower_case(clip.name);
    return std::ranges::any_of(words, [&](std::string_view word) { return name.contains(word); });
  });
}

class LimbMeasurer {
 public:
  LimbMeasurer(const SkeletonEvidence& evidence, const BoneGraph& graph, Vec3 lateral)
      : evidence_(evidence), graph_(graph), lateral_(lateral) {
    for (const auto& clip : evidence.clips) {
      std::vector<float>& floors = floors_.emplace_back();
      for (const SkeletonEvidence::Moment& moment : clip.moments) floors.push_back(lowest_of(graph.subtree(0), moment));
    }
  }

  // Adds `share` of one branch's traits.
  void add(int top, float share, BranchTraits& traits) const {
    const std::vector<int> chain = graph_.longest_chain(top);
    const std::vector<int> all = graph_.subtree(top);
    const std::vector<Vec3> points = graph_.points_of(chain);
    const Path way(points);
    const float length = std::max(way.length(), 1e-6F * graph_.size());
    const Vec3 run = (points.back() - points.front()) / length;
    const auto deforms = [&](int bone) { return graph_[bone].skin.area > 0; };
    traits.start += points.front() * share;
    traits.run += flattened(run, lateral_) * share;
    traits.outward += std::abs(dot(run, lateral_)) * share;
    traits.length += length / graph_.size() * share;
    traits.area += graph_[top].total_area * share;
    traits.bones += static_cast<float>(std::ranges::count_if(chain, deforms)) * share;
    traits.segments += length / longest_step(points) * share;
    traits.flat += graph_.flatness_of(top) * share;
    traits.digits += ends_in_digits(chain) ? share : 0;
    traits.support += support(all, length) * share;
    traits.beat += beat(chain) * share;
    traits.toe += flattened(unit_or(points.back() - way.at_share(0.85F), Vec3(0)), kY) * share;
    traits.trail +=
        (graph_[top].total_middle - way.at(way.distance_nearest(graph_[top].total_middle))) / length * share;
  }

 private:
  Vec3 moved(int bone, Vec3 place, const SkeletonEvidence::Moment& moment) const {
    return transform_point(moment[graph_[bone].joint], place);
  }
  float lowest_of(std::span<const int> bones, const SkeletonEvidence::Moment& moment) const {
    float lowest = kInfinity;
    for (const int bone : bones)
      lowest =
          std::min({lowest, moved(bone, graph_[bone].place, moment).y, moved(bone, graph_[bone].skin.tip, moment).y});
    return lowest;
  }

  bool ends_in_digits(std::span<const int> chain) const {
    return std::ranges::any_of(chain, [&](int bone) {
      return count(graph_[bone].children) > 1 && graph_[bone].reach < 0.5F * graph_[chain.front()].reach;
    });
  }

  // The median clip counts, so that a fall or a sleep does not put the hands on the ground.
  float support(std::span<const int> bones, float length) const {
    const int top = bones.front();
    float lowest = kInfinity;
    for (const int bone : bones) {
      lowest = std::min(lowest, graph_[bone].skin.tip.y);
      for (const Vec3 point : graph_[bone].skin.points) lowest = std::min(lowest, point.y);
    }
    const float at_rest = support_at(lowest, graph_[top].place.y, graph_.bounds.low.y, length);
    std::vector<float> by_clip;
    for (int c = 0; c < count(floors_); ++c) {
      float& mean = by_clip.emplace_back(0);
      for (int m = 0; m < count(floors_[c]); ++m) {
        const SkeletonEvidence::Moment& moment = evidence_.clips[c].moments[m];
        mean += support_at(lowest_of(bones, moment), moved(top, graph_[top].place, moment).y, floors_[c][m], length) /
                static_cast<float>(count(floors_[c]));
      }
    }
    return by_clip.empty() ? at_rest : (at_rest + median_of(by_clip)) / 2;
  }

  float beat(std::span<const int> chain) const {
    const int base = graph_[chain.front()].parent;
    std::vector<float> by_clip;
    for (const auto& clip : evidence_.clips) {
      Box range;
      for (const SkeletonEvidence::Moment& moment : clip.moments) {
        const Vec3 run = moved(chain.back(), graph_[chain.back()].skin.tip, moment) -
                         moved(chain.front(), graph_[chain.front()].place, moment);
        const Vec3 in_body = transform_vector(inverse_affine(moment[graph_[base].joint]), run);
        range.add(Vec3(std::atan2(in_body.y, std::abs(dot(in_body, lateral_)) + 0.3F * length(in_body))));
      }
      by_clip.push_back(smoothstep(kLeastBeat, kFullBeat, range.extent().x));
    }
    return by_clip.empty() ? 0 : median_of(by_clip);
  }

  const SkeletonEvidence& evidence_;
  const BoneGraph& graph_;
  Vec3 lateral_;
  std::vector<std::vector<float>> floors_;  // for each moment of each clip
};

void read_names_and_marks(const BoneGraph& graph, const Branches::Pair& pair, BranchTraits& traits) {
  traits.hint = common_hint(graph, graph.longest_chain(pair.tops.front()));
  const Side first = graph[pair.tops.front()].named_side;
  if (first != Side::centre && graph[pair.tops.back()].named_side == opposite(first))
    traits.side_by_name = sign_of(first);
  for (const int top : pair.tops) {
    for (const int bone : graph.subtree(top)) {
      // A mark on a finger or a held prop says nothing of the arm.
      const std::optional<PartKind> mark = graph[bone].marked;
      if (mark && (bone == top || (*mark != PartKind::digit && *mark != PartKind::prop))) traits.marked = mark;
    }
  }
}

}  // namespace

NameHint common_hint(const BoneGraph& graph, std::span<const int> bones) {
  std::map<NameHint, float> votes{{NameHint::none, 0.1F}};
  for (const int bone : bones) {
    const NameHint hint = graph[bone].hint;
    if (hint == NameHint::none || hint == NameHint::twist || hint == NameHint::trunk) continue;
    // Fingers and wing bones may outnumber the bones of the arm that they are on.
    votes[hint] += hint == NameHint::digit ? 0.2F : hint == NameHint::wing ? 3.F : 1.F;
  }
  return std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; })->first;
}

std::vector<BranchTraits> measure_limbs(const SkeletonEvidence& evidence, const BoneGraph& graph,
                                        const Branches& branches) {
  const LimbMeasurer measurer(evidence, graph, branches.lateral);
  const bool flies = has_clip_called(evidence, {"fly", "flight", "flap", "glide"});
  const bool swims = has_clip_called(evidence, {"swim"}) && !has_clip_called(evidence, {"walk", "run"});
  std::vector<BranchTraits> all;
  for (const Branches::Pair& pair : branches.pairs) {
    BranchTraits& traits = all.emplace_back();
    for (const int top : pair.tops) measurer.add(top, 1 / static_cast<float>(count(pair.tops)), traits);
    read_names_and_marks(graph, pair, traits);
    traits.flies = flies ? 1 : 0;
    traits.swims = swims ? 1 : 0;
  }
  return all;
}

}  // namespace pinion
