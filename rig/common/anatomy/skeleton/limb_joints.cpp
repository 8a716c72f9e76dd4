#include "rig/common/anatomy/skeleton/limb_joints.h"

#include "core/animation/path.h"

namespace pinion {
namespace {

constexpr float kInLine = 0.02F;         // radians: a split bone is straighter than any joint that was placed by eye
constexpr float kNamedInLine = 0.3F;     // the same, for a joint that is called a twist
constexpr float kBendsInClips = 0.2F;    // radians
constexpr float kEvenSplit = 0.74F;      // the least ratio of one bone's pieces
constexpr float kLeastPartner = 0.6F;    // of a split bone's length: a thigh has a shin beside it, and the reverse
constexpr float kOnMiddleLine = 0.008F;  // of the creature's size
// Shares of the limb's length.
constexpr float kShortGirdle = 0.09F;
constexpr float kLongestPelvis = 0.22F;
constexpr float kAnkleBeyond = 0.78F;
constexpr float kAnkleHeight = 0.15F;
constexpr float kUsualHand = 0.4F;
constexpr float kLongestHand = 0.5F;

// A hand or foot is where several digits start near the limb's end.
void cut_at_digits(const BoneGraph& graph, LimbJoints& limb) {
  for (int i = 2; i + 1 < count(limb.chain); ++i) {
    const BoneGraph::Bone& bone = graph[limb.chain[i]];
    const auto is_digit = [&](int child) { return graph[child].hint != NameHint::twist; };
    const auto is_jointed = [&](int child) { return !graph[child].children.empty(); };
    const float share = bone.reach / graph[limb.chain[0]].reach;
    // A forearm has side joints too, for twist, but they end at once.
    const bool is_hand = (share < kLongestHand && std::ranges::count_if(bone.children, is_jointed) > 2) ||
                         (share < kUsualHand && std::ranges::count_if(bone.children, is_digit) > 2);
    if (!is_hand) continue;
    // Palm bones may start at the wrist itself.
    const BoneGraph::Bone& digit = graph[limb.chain[i + 1]];
    limb.end = distance(digit.place, bone.place) > 0.1F * bone.reach ? digit.place : digit.skin.tip;
    limb.chain.resize(i + 1);
    return;
  }
}

std::vector<Vec3> joint_points(const BoneGraph& graph, const LimbJoints& limb) {
  std::vector<Vec3> points = graph.points_of(limb.chain);
  points.back() = limb.end;
  return points;
}

// Collar bones and pelvis halves: short bones, or those that run out from the middle of the body.
int count_girdle_bones(const BoneGraph& graph, const LimbJoints& limb, PartKind kind, const Plane& middle) {
  const std::vector<Vec3> points = joint_points(graph, limb);
  const int last = count(limb.chain) - 1;
  const auto aside = [&](int g) { return std::abs(middle.height(points[g])); };
  const auto runs_out = [&](int g) { return aside(g) < 0.62F * aside(g + 1); };
  // Anchors on the middle line are no part of the limb's own length.
  int first = 0;
  while (first + 3 <= last && aside(first) < kOnMiddleLine * graph.size() && aside(first) <= aside(first + 1) &&
         aside(last) > kOnMiddleLine * graph.size())
    ++first;
  const std::span own = std::span(points).subspan(first);
  const float total = Path(own).length();
  const auto is_girdle = [&](int g) {
    if (distance(points[g], points[g + 1]) < kShortGirdle * total) return true;
    if (!runs_out(g) || kind == PartKind::wing) return false;
    return kind == PartKind::arm ? g == 0 : Path(own.first(g + 2 - first)).length() < kLongestPelvis * total;
  };
  int girdle = first;
  while (girdle + 3 <= last && girdle < 3 && is_girdle(girdle)) ++girdle;
  return girdle;
}

bool bends_in_clips(const SkeletonEvidence& evidence, const BoneGraph& graph, std::span<const int, 3> bones) {
  for (const auto& clip : evidence.clips) {
    for (const SkeletonEvidence::Moment& moment : clip.moments) {
      const auto at = [&](int i) { return transform_point(moment[graph[bones[i]].joint], graph[bones[i]].place); };
      if (angle_between(at(1) - at(0), at(2) - at(1)) > kBendsInClips) return true;
    }
  }
  return false;
}

// Whether the middle one of three joints may only split a bone.
bool may_be_twist(const SkeletonEvidence& evidence, const BoneGraph& graph, std::span<const int, 3> bones) {
  const Vec3 before = graph[bones[1]].place - graph[bones[0]].place;
  const Vec3 after = graph[bones[2]].place - graph[bones[1]].place;
  const float evenness = std::min(length(before), length(after)) / std::max({length(before), length(after), 1e-20F});
  if (graph[bones[1]].hint == NameHint::twist) return evenness < 0.01F || angle_between(before, after) < kNamedInLine;
  return evenness > kEvenSplit && angle_between(before, after) < kInLine && !bends_in_clips(evidence, graph, bones);
}

void leave_out_twist_joints(const SkeletonEvidence& evidence, const BoneGraph& graph, LimbJoints& limb) {
  const std::vector<int> all = limb.chain;
  std::vector<int> corners;  // into `all`
  for (int i = 0; i < count(all); ++i) {
    const bool inside = i > limb.ik_first && i + 1 < count(all);
    if (!inside || !may_be_twist(evidence, graph, std::span(all).subspan(i - 1).first<3>())) corners.push_back(i);
  }
  const auto length_after = [&](int c) {
    const bool is_bone = c >= limb.ik_first && c + 1 < count(corners);
    return is_bone ? distance(graph[all[corners[c]]].place, graph[all[corners[c + 1]]].place) : 0;
  };
  limb.chain.clear();
  for (int c = 0; c < count(corners); ++c) {
    limb.chain.push_back(all[corners[c]]);
    // A run with no long bone beside it is a straight limb, whose knee is in its middle.
    const int pieces = c + 1 < count(corners) ? corners[c + 1] - corners[c] : 0;
    if (pieces > 1 && std::max(length_after(c - 1), length_after(c + 1)) < kLeastPartner * length_after(c))
      limb.chain.push_back(all[corners[c] + pieces / 2]);
  }
}

}  // namespace

LimbJoints find_limb_joints(const SkeletonEvidence& evidence, const BoneGraph& graph, int top, PartKind kind,
                            const Plane& middle) {
  LimbJoints limb{.chain = graph.longest_chain(top)};
  limb.end = graph[limb.chain.back()].skin.tip;
  if (kind != PartKind::wing) cut_at_digits(graph, limb);
  limb.ik_first = count_girdle_bones(graph, limb, kind, middle);
  leave_out_twist_joints(evidence, graph, limb);

  const std::vector<Vec3> points = joint_points(graph, limb);
  const int last = count(limb.chain) - 1;
  int end = std::min(limb.ik_first + 2, last);
  const auto length_to = [&](int g) { return Path(std::span(points).first(g + 1)).length(); };
  // A leg's IK goes on past a hock, to the foot.
  const auto is_ankle = [&](int g) {
    const float total = length_to(last + 1) - length_to(limb.ik_first);
    const bool is_low = points[g].y < points[0].y && std::abs(points[g].y - limb.end.y) < kAnkleHeight * total;
    return is_low || length_to(g) - length_to(limb.ik_first) > kAnkleBeyond * total;
  };
  while (kind == PartKind::leg && end < last && !is_ankle(end)) ++end;
  limb.ik_bones = end - limb.ik_first;
  return limb;
}

}  // namespace pinion
