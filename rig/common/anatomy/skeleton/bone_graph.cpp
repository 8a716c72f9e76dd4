#include "rig/common/anatomy/skeleton/bone_graph.h"

#include "rig/framework/document/names.h"

namespace pinion {
namespace {

constexpr float kLeastRootArea = 0.02F;  // of the skin: a top joint outside the body with less has only stray weights
constexpr float kWithinBody = 1.5F;      // radii of a joint's skin
constexpr float kSameJoint = 0.01F;      // of the bone before
constexpr int kLeastLimbBones = 3;       // in a motion, where only length tells a limb from a target

// The evidence's joints, while they are being made into one tree.
class JointForest {
 public:
  explicit JointForest(const SkeletonEvidence& evidence)
      : joints_(evidence.joints), skins(measure_joint_skins(evidence)), kept(skins.size()), parents(skins.size(), -1) {
    if (evidence.skin.triangles.empty()) {
      keep_below_hips();
      return;
    }
    keep_deforming();
    drop_roots_outside_body();
    keep_hubs();
    pass_over_offsets();
    join_tops();
    join_loose_ends();
    keep_end_joints();
  }

 private:
  int joint_count() const { return count(joints_); }
  Vec3 at(int joint) const { return joints_[joint].place; }
  bool is_top(int joint) const { return kept[joint] && parents[joint] < 0; }
  bool hangs_from(int joint, int ancestor) const {
    while (joint >= 0 && joint != ancestor) joint = parents[joint];
    return joint >= 0;
  }
  // For each joint, the area that it and its descendants in the file's hierarchy move.
  std::vector<float> areas_below() const {
    std::vector<float> areas(skins.size(), 0);
    for (int j = joint_count() - 1; j >= 0; --j) {
      areas[j] += skins[j].area;
      if (joints_[j].parent >= 0) areas[joints_[j].parent] += areas[j];
    }
    return areas;
  }
  void link_kept() {
    for (int j = 0; j < joint_count(); ++j) {
      const int parent = joints_[j].parent;
      parents[j] = kept[j] && parent >= 0 && kept[parent] ? parent : -1;
    }
  }

  // With no skin, the body starts where the heaviest way down first forks into two long chains.
  void keep_below_hips() {
    std::vector<int> depths(skins.size(), 0);
    std::vector<int> long_chains(skins.size(), 0);
    for (int j = joint_count() - 1; j >= 0; --j) {
      const int parent = joints_[j].parent;
      if (parent < 0) continue;
      const int depth = depths[j] + (at(j) != at(parent) ? 1 : 0);
      depths[parent] = std::max(depths[parent], depth);
      long_chains[parent] += depths[j] + 1 >= kLeastLimbBones ? 1 : 0;
    }
    const std::vector<float> areas = areas_below();
    const auto heaviest_child = [&](int parent) {
      const int best = best_index(joint_count(), [&](int j) { return joints_[j].parent == parent ? areas[j] : -1; });
      return joints_[best].parent == parent ? best : -1;
    };
    const auto is_hips = [&](int joint) {
      // A root that holds targets beside the body is below all of it.
      const int body = heaviest_child(joint);
      return long_chains[joint] > 2 || (long_chains[joint] == 2 && long_chains[body] < 3);
    };
    int top = heaviest_child(-1);
    while (top >= 0 && !is_hips(top)) top = heaviest_child(top);
    if (top < 0) top = heaviest_child(-1);
    for (int j = top; j < joint_count(); ++j) kept[j] = j == top || (joints_[j].parent >= 0 && kept[joints_[j].parent]);
    link_kept();
  }

  // Those that deform, and those between two that do.
  void keep_deforming() {
    const std::vector<float> areas = areas_below();
    for (int j = 0; j < joint_count(); ++j) {
      const int parent = joints_[j].parent;
      kept[j] = skins[j].area > 0 || (areas[j] > 0 && parent >= 0 && kept[parent]);
    }
    link_kept();
  }

  void drop_roots_outside_body() {
    const std::vector<float> areas = areas_below();
    for (int j = 0; j < joint_count(); ++j) {
      if (!is_top(j) || skins[j].area > kLeastRootArea * areas[j]) continue;
      bool is_within = false;
      for (int other = j + 1; other < joint_count(); ++other)
        is_within = is_within || (hangs_from(other, j) && lies_within(at(j), other));
      if (is_within) continue;
      kept[j] = false;
      link_kept();
    }
  }

  // Exporters add joints that deform nothing at the very place of their one child.
  void pass_over_offsets() {
    for (int j = 0; j < joint_count(); ++j) {
      if (parents[j] < 0 || skins[j].area > 0 || std::ranges::count(parents, j) != 1) continue;
      const int child = index_of(parents, j);
      if (distance(at(child), at(j)) > kSameJoint * distance(at(j), at(parents[j]))) continue;
      parents[child] = std::exchange(parents[j], -1);
      kept[j] = false;
    }
  }

  bool lies_within(Vec3 place, int joint) const {
    const JointSkin& skin = skins[joint];
    return distance(place, nearest_on_segment(place, at(joint), skin.tip)) < kWithinBody * skin.radius;
  }

  // Hips that carry a spine and legs belong to the body, though they have no weights of their own.
  void keep_hubs() {
    for (int j = joint_count() - 1; j >= 0; --j) {
      if (kept[j]) continue;
      std::vector<int> tops;
      for (int child = j + 1; child < joint_count(); ++child) {
        if (joints_[child].parent == j && is_top(child)) tops.push_back(child);
      }
      const int main = main_top();
      if (count(tops) < 2 || !contains(tops, main)) continue;
      const auto holds_it = [&](int joint) { return hangs_from(joint, main) && lies_within(at(j), joint); };
      for (int other = main; other < joint_count() && !kept[j]; ++other) kept[j] = holds_it(other);
      link_kept();
    }
  }

  // The trunk's: the largest piece that lies near the middle of the skin.
  int main_top() const {
    Vec3 middle(0);
    Box box;
    for (const JointSkin& skin : skins) {
      middle += skin.middle * skin.area;
      if (skin.area > 0) box.add(skin.middle);
    }
    std::vector<float> votes(skins.size(), 0);
    for (int j = 0; j < joint_count(); ++j) {
      if (!kept[j]) continue;
      int top = j;
      while (parents[top] >= 0) top = parents[top];
      votes[top] += skins[j].area / (distance(skins[j].middle, middle) + 0.1F * box.diagonal() + 1e-20F);
    }
    return best_index(joint_count(), [&](int j) { return votes[j]; });
  }

  // How far a loose joint is from growing on another: the gap to that one's bone. It counts for up to double
  // if their skins hardly touch.
  float cost_of_hanging(int joint, int from) const {
    const Vec3 nearest = nearest_on_segment(at(joint), skins[from].middle, skins[from].tip);
    const float gap = std::min(distance(at(joint), nearest), distance(at(joint), at(from)) + skins[from].radius);
    float most_contact = 1e-20F;
    for (const auto& [other, area] : skins[joint].contacts) {
      if (!hangs_from(other, joint)) most_contact = std::max(most_contact, area);
    }
    const float untouched = 2 - saturate(skins[joint].contact_with(from) / most_contact);
    return (gap + 0.5F * skins[joint].radius) * untouched;
  }

  void join_tops() {
    struct Link {
      float cost;
      int joint;
      int from;
    };
    const int main = main_top();
    std::vector<Link> links;
    for (int j = 0; j < joint_count(); ++j) {
      for (int from = 0; from < joint_count() && is_top(j) && j != main; ++from) {
        if (kept[from] && skins[from].area > 0) links.push_back({cost_of_hanging(j, from), j, from});
      }
    }
    std::ranges::stable_sort(links, {}, &Link::cost);
    // The cheapest first; a link that would close a loop is passed over.
    for (const auto& [cost, joint, from] : links) {
      if (parents[joint] < 0 && !hangs_from(from, joint)) parents[joint] = from;
    }
  }

  // A foot that hangs from the hips, as an IK target does, and starts where another chain ends.
  void join_loose_ends() {
    for (int j = 0; j < joint_count(); ++j) {
      const int parent = parents[j];
      if (parent < 0 || skins[j].area == 0 || lies_within(at(j), parent)) continue;
      const int end = best_index(joint_count(), [&](int other) {
        return kept[other] && other != j ? -distance(at(j), skins[other].tip) : -kInfinity;
      });
      const float gap = distance(at(j), skins[end].tip);
      const bool continues_it = gap < 0.4F * distance(at(end), skins[end].tip) && 4 * gap < distance(at(j), at(parent));
      const bool is_free_end = !contains(parents, end) && parents[end] != parent;
      if (continues_it && is_free_end && !hangs_from(end, j) &&
          skins[j].contact_with(end) >= skins[j].contact_with(parent))
        parents[j] = end;
    }
  }

  // A joint that only marks where a chain's last bone ends.
  void keep_end_joints() {
    for (int j = 0; j < joint_count(); ++j) {
      const int parent = joints_[j].parent;
      if (kept[j] || parent < 0 || !kept[parent] || skins[parent].area == 0 || contains(parents, parent)) continue;
      const Vec3 bone = at(j) - at(parent);
      const Vec3 skin = skins[parent].tip - at(parent);
      if (dot(bone, skin) <= 0 || length(bone) > 2 * (length(skin) + skins[parent].radius)) continue;
      kept[j] = true;
      parents[j] = parent;
    }
  }

  const std::vector<SkeletonEvidence::Joint>& joints_;

 public:
  std::vector<JointSkin> skins;
  std::vector<bool> kept;
  std::vector<int> parents;  // -1 for the root, and for joints that are not kept
};

void sum_subtrees(BoneGraph& graph) {
  for (int b = count(graph.bones) - 1; b >= 0; --b) {
    BoneGraph::Bone& bone = graph.bones[b];
    bone.total_area = bone.skin.area;
    Vec3 moment = bone.skin.middle * bone.skin.area;
    if (bone.children.empty()) bone.reach = distance(bone.place, bone.skin.tip);
    for (const int child : bone.children) {
      bone.total_area += graph[child].total_area;
      moment += graph[child].total_middle * graph[child].total_area;
      bone.reach = std::max(bone.reach, distance(bone.place, graph[child].place) + graph[child].reach);
    }
    bone.total_middle = bone.total_area > 0 ? moment / bone.total_area : bone.place;
    for (const Vec3 point : bone.skin.points) graph.bounds.add(point);
  }
}

}  // namespace

bool BoneGraph::is_below(int bone, int ancestor) const {
  while (bone > ancestor) bone = bones[bone].parent;
  return bone == ancestor;
}

std::vector<int> BoneGraph::subtree(int top) const {
  std::vector<int> all{top};
  for (int i = 0; i < count(all); ++i) append(all, bones[all[i]].children);
  return all;
}

std::vector<int> BoneGraph::path_to(int bone) const {
  std::vector<int> path;
  for (; bone >= 0; bone = bones[bone].parent) path.push_back(bone);
  std::ranges::reverse(path);
  return path;
}

std::vector<int> BoneGraph::longest_chain(int top) const {
  std::vector<int> chain{top};
  while (!bones[chain.back()].children.empty()) {
    const Bone& last = bones[chain.back()];
    const auto way_on = [&](int c) {
      const Bone& child = bones[last.children[c]];
      // A lone joint with long skin, such as a feather's or a twist joint, is no way on.
      const float beyond = child.children.empty() ? 0.25F * child.reach : child.reach;
      return child.marked == PartKind::prop ? -1 : distance(last.place, child.place) + beyond;
    };
    const int next = best_index(count(last.children), way_on);
    if (way_on(next) < 0) break;
    chain.push_back(last.children[next]);
  }
  return chain;
}

float BoneGraph::flatness_of(int top) const {
  float sum = 0;
  float total = 0;
  for (const int bone : subtree(top)) {
    // Skin near the start counts for less, because it is partly the trunk's.
    const JointSkin& skin = bones[bone].skin;
    const float weight = skin.area * distance(skin.middle, bones[top].place);
    sum += skin.flatness * weight;
    total += weight;
  }
  return total > 0 ? smoothstep(0.25F, 0.7F, sum / total) : 0;
}

std::vector<Vec3> BoneGraph::points_of(std::span<const int> chain) const {
  std::vector<Vec3> points;
  points.reserve(chain.size() + 1);
  for (const int bone : chain) points.push_back(bones[bone].place);
  points.push_back(bones[chain.back()].skin.tip);
  return points;
}

BoneGraph reduce_skeleton(const SkeletonEvidence& evidence) {
  if (evidence.joints.empty()) return {};
  JointForest forest(evidence);
  BoneGraph graph{.has_skin = !evidence.skin.triangles.empty()};
  std::vector<std::vector<int>> children(evidence.joints.size());
  for (int j = 0; j < count(children); ++j) {
    if (forest.parents[j] >= 0) children[forest.parents[j]].push_back(j);
    if (forest.kept[j] && forest.parents[j] < 0 && graph.bones.empty()) graph.bones.push_back({.joint = j});
  }
  for (int b = 0; b < count(graph.bones); ++b) {
    const int joint = graph[b].joint;
    for (const int child : children[joint]) {
      graph.bones[b].children.push_back(count(graph.bones));
      graph.bones.push_back({.joint = child, .parent = b});
    }
    BoneGraph::Bone& bone = graph.bones[b];
    bone.place = evidence.joints[joint].place;
    bone.skin = std::move(forest.skins[joint]);
    bone.is_loose = b > 0 && evidence.joints[joint].parent != graph[bone.parent].joint;
    bone.hint = hint_in_name(evidence.joints[joint].name);
    bone.named_side = side_in_name(evidence.joints[joint].name);
  }
  sum_subtrees(graph);
  return graph.size() > 0 ? graph : BoneGraph();
}

}  // namespace pinion
