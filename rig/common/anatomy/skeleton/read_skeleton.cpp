#include "rig/common/anatomy/skeleton/read_skeleton.h"

#include "rig/common/anatomy/skeleton/skeleton_parts.h"

namespace pinion {
namespace {

constexpr float kFarthestJointMark = 0.25F;  // of the creature's size

constexpr float kPlausibleMargin = 6;  // of score, behind the best reading

float gap_to_bone(const BoneGraph::Bone& bone, Vec3 place) {
  float gap = distance(place, nearest_on_segment(place, bone.place, bone.skin.tip));
  for (const Vec3 point : bone.skin.points) gap = std::min(gap, distance(place, point));
  return gap;
}

// A mark on a limb or a lesser part holds for its chain up to the nearest fork; a prop's stops where its skin does.
void mark_bones(const LimbMark& mark, BoneGraph& graph) {
  int bone = best_index(count(graph.bones), [&](int b) { return -gap_to_bone(graph[b], mark.place); });
  if (!(gap_to_bone(graph[bone], mark.place) < kFarthestJointMark * graph.size())) {
    throw Error("the mark {}={:g},{:g},{:g} is far from the skeleton; give a place at the end of a limb",
                kPartNames[static_cast<int>(mark.role)], mark.place.x, mark.place.y, mark.place.z);
  }
  const bool on_trunk = mark.role == PartKind::spine || mark.role == PartKind::neck || mark.role == PartKind::tail;
  for (; bone > 0; bone = graph[bone].parent) {
    graph.bones[bone].marked = mark.role;
    const BoneGraph::Bone& parent = graph[graph[bone].parent];
    const bool is_apart = graph[bone].skin.area > 0 && graph[bone].skin.contact_with(parent.joint) == 0;
    if (on_trunk || count(parent.children) > 1 || (mark.role == PartKind::prop && is_apart)) break;
  }
}

// Each plausible reading but the best, as the bone and the mark on it that bring it about, from the most likely.
std::vector<std::pair<int, PartKind>> other_readings(const Branches& branches, const SkeletonReading& reading) {
  std::multimap<float, std::pair<int, PartKind>> by_margin{{reading.head_margin, {reading.other_head, PartKind::neck}}};
  for (int p = 0; p < count(reading.limbs); ++p)
    by_margin.insert(
        {reading.limbs[p].margin, {branches.pairs[p].tops.front(), part_kind_of(reading.limbs[p].next_best)}});
  std::vector<std::pair<int, PartKind>> others;
  for (const auto& [margin, mark] : by_margin) {
    if (margin < kPlausibleMargin) others.push_back(mark);
  }
  return others;
}

}  // namespace

BodyFit read_skeleton(const SkeletonEvidence& evidence, const FitHints& hints) {
  BoneGraph graph = reduce_skeleton(evidence);
  if (graph.bones.empty()) return {};
  for (const LimbMark& mark : hints.marks) mark_bones(mark, graph);
  const std::optional<Vec3> forward = hints.faces_forward ? std::optional(kZ) : std::nullopt;
  const Branches branches = find_branches(graph, forward);
  const auto read = [&] { return choose_reading(graph, branches, measure_limbs(evidence, graph, branches), forward); };
  SkeletonReading reading = read();
  const auto others = other_readings(branches, reading);
  if (hints.reading < 0 || hints.reading > count(others))
    throw Error("there is no reading {} of the skeleton: it has {}", hints.reading + 1, count(others) + 1);
  if (hints.reading > 0) {
    const auto [bone, role] = others[hints.reading - 1];
    graph.bones[bone].marked = role;
    reading = read();
  }
  BodyFit fit = parts_of_reading(evidence, graph, branches, reading);
  fit.readings = count(others) + 1;
  return fit;
}

}  // namespace pinion
