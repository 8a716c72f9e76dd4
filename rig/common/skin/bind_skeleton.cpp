#include "rig/common/skin/bind_skeleton.h"

namespace pinion {
namespace {

// Shares of the scene's size.
constexpr float kShortestBoundBone = 1e-3F;
constexpr float kSameJointPlace = 0.01F;
constexpr float kShortestLooseLink = 0.05F;

constexpr float kOpenBoneLengths = 3;  // of the bone before: the farthest that a last joint's skin is sought

// By the scene's node.
std::map<int, Mat4> bind_poses(const Document& document, const Scene& scene, const std::vector<MeshItem>& meshes) {
  std::map<int, Mat4> binds;
  for (const MeshItem& mesh : meshes) {
    for (int j = 0; j < count(mesh.skin.joints); ++j) {
      const int node = scene.node(mesh.skin.joints[j]);
      if (mesh.skin.joints[j] == kStillNode) continue;
      binds.try_emplace(
          node, mesh.skin.inverse_binds.empty() ? scene.rest_worlds[node] : inverse_affine(mesh.skin.inverse_binds[j]));
    }
  }
  const bool whole_scene = binds.empty();
  for (int n = 0; n < count(scene.nodes); ++n) {
    const int parent = scene.rig().nodes[n].parent;
    const bool authored = find_by_id(*document.setup.nodes, scene.nodes[n].id) != nullptr;
    if (scene.nodes[n].kind != NodeKind::joint || !authored || (!whole_scene && !binds.contains(parent))) continue;
    binds.try_emplace(n, whole_scene ? scene.rest_worlds[n] : binds[parent] * to_matrix(scene.nodes[n].rest));
  }
  return binds;
}

struct PosedJoints {
  std::vector<int> nodes;
  std::vector<int> parents;
  std::vector<Mat4> worlds;

  Vec3 at(int joint) const { return origin_of(worlds[joint]); }
  bool is_leaf(int joint) const { return !contains(parents, joint); }
  bool is_below(int joint, int top) const { return joint >= 0 && (joint == top || is_below(parents[joint], top)); }
  int depth(int joint) const { return joint < 0 ? 0 : 1 + depth(parents[joint]); }
};

// Exporters give a joint that had no weights any bind pose, often the origin. It belongs where its parent carries it.
void mend_end_joints(const Scene& scene, PosedJoints& joints) {
  const auto rest = [&](int joint) { return scene.rest_worlds[joints.nodes[joint]]; };
  const auto is_sound = [&](int joint) {
    const int parent = joints.parents[joint];
    return parent >= 0 &&
           distance(joints.at(joint), joints.at(parent)) <
               2 * distance(origin_of(rest(joint)), origin_of(rest(parent))) + kSameJointPlace * scene.size();
  };
  for (int j = 0; j < count(joints.nodes); ++j) {
    const int parent = joints.parents[j];
    if (parent >= 0 && !is_sound(j) && is_sound(parent) && joints.is_leaf(j))
      joints.worlds[j] = joints.worlds[parent] * inverse_affine(rest(parent)) * rest(j);
  }
}

// Rigify's deforming joints start with "DEF-", and may hang from an "ORG-" joint, which stands for its "DEF-" namesake.
// The rest are controls and their mechanisms, unless the artist added them below a deforming joint.
void drop_rigify_controls(const Scene& scene, PosedJoints& joints) {
  std::vector<std::string> names;
  names.reserve(joints.nodes.size());
  for (const int node : joints.nodes) names.push_back(scene.nodes[node].name);
  const auto is_mechanism = [](const std::string& name) {
    return name.starts_with("ORG-") || name.starts_with("MCH-");
  };
  const auto is_deformer = [](const std::string& name) { return name.starts_with("DEF-"); };
  if (std::ranges::none_of(names, is_mechanism) || std::ranges::none_of(names, is_deformer)) return;

  PosedJoints kept;
  std::vector<int> numbers(names.size(), -1);  // among the kept
  for (int j = 0; j < count(names); ++j) {
    const int parent = joints.parents[j];
    if (!is_deformer(names[j]) && (is_mechanism(names[j]) || parent < 0 || numbers[parent] < 0)) continue;
    numbers[j] = count(kept.nodes);
    kept.nodes.push_back(joints.nodes[j]);
    kept.worlds.push_back(joints.worlds[j]);
  }
  kept.parents.assign(kept.nodes.size(), -1);
  for (int j = 0; j < count(names); ++j) {
    const int own = numbers[j];
    for (int above = joints.parents[j]; own >= 0 && kept.parents[own] < 0 && above >= 0;
         above = joints.parents[above]) {
      const int stands_for = names[above].starts_with("ORG-") ? index_of(names, "DEF" + names[above].substr(3)) : above;
      if (stands_for >= 0 && !kept.is_below(numbers[stands_for], own)) kept.parents[own] = numbers[stands_for];
    }
  }
  joints = std::move(kept);
}

// A foot that hangs from the root continues the leg that ends where it starts; the link to the root is no bone.
void join_loose_joints(float size, PosedJoints& joints) {
  for (int j = 0; j < count(joints.nodes); ++j) {
    const int parent = joints.parents[j];
    if (parent >= 0 && distance(joints.at(j), joints.at(parent)) < kShortestLooseLink * size) continue;
    for (int end = 0; end < count(joints.nodes); ++end) {
      if (distance(joints.at(j), joints.at(end)) > kSameJointPlace * size || !joints.is_leaf(end)) continue;
      if (joints.is_below(end, j) || joints.depth(end) <= joints.depth(j) + 1) continue;
      joints.parents[j] = end;
      break;
    }
  }
}

std::vector<Bone> bones_between(const Scene& scene, const PosedJoints& joints) {
  // The nearest joint above that lies somewhere else, or -1.
  const auto apart_above = [&](int joint) {
    int above = joints.parents[joint];
    while (above >= 0 && distance(joints.at(above), joints.at(joint)) <= kShortestBoundBone * scene.size())
      above = joints.parents[above];
    return above;
  };
  std::vector<Bone> bones;
  for (int j = 0; j < count(joints.nodes); ++j) {
    const int parent = joints.parents[j];
    const int above = apart_above(j);
    if (parent >= 0 && above == parent)
      bones.push_back(
          {.joint = parent, .start = joints.at(parent), .end = joints.at(j), .is_top = apart_above(parent) < 0});
    if (!joints.is_leaf(j) || scene.nodes[joints.nodes[j]].end) continue;
    const Vec3 onward = parent < 0 ? Vec3(0) : joints.at(j) - joints.at(parent);
    bones.push_back({j, joints.at(j), joints.at(j) + kOpenBoneLengths * onward, true, above < 0});
  }
  return bones;
}

}  // namespace

BindSkeleton skeleton_from_guides(const Body& body) {
  BindSkeleton skeleton;
  std::map<Id, const Part*> starts;
  for (const Part& part : body.parts) starts[joint_id(body, part, 0)] = &part;
  const Part* part = nullptr;
  // Each part's bones come together, from its first.
  for (const BodyBone& bone : bones_of(body)) {
    int parent = count(skeleton.joints) - 1;
    if (starts.contains(bone.joint)) {
      part = starts.at(bone.joint);
      const Part* above = find_by_id(body.parts, part->parent);
      parent = above == nullptr ? -1
                                : index_of(skeleton.joints,
                                           joint_id(body, *above, std::min(part->attach, count(above->guides) - 2)));
    }
    skeleton.joints.push_back(bone.joint);
    skeleton.parents.push_back(parent);
    // All of a prop goes with its first joint, so that it cannot bend.
    const bool is_prop = part->kind == PartKind::prop;
    const int joint = index_of(skeleton.joints, is_prop ? joint_id(body, *part, 0) : bone.joint);
    skeleton.bones.push_back({.joint = joint, .start = bone.start, .end = bone.end, .is_prop = is_prop});
  }
  return skeleton;
}

BindSkeleton skeleton_from_joints(const Document& document, const Scene& scene, const std::vector<MeshItem>& meshes) {
  PosedJoints joints;
  for (const auto& [node, world] : bind_poses(document, scene, meshes)) {
    int above = scene.rig().nodes[node].parent;
    while (above >= 0 && !contains(joints.nodes, above)) above = scene.rig().nodes[above].parent;
    joints.parents.push_back(index_of(joints.nodes, above));
    joints.nodes.push_back(node);
    joints.worlds.push_back(world);
  }
  mend_end_joints(scene, joints);
  drop_rigify_controls(scene, joints);
  join_loose_joints(scene.size(), joints);
  BindSkeleton skeleton{.parents = joints.parents, .bones = bones_between(scene, joints)};
  for (int j = 0; j < count(joints.nodes); ++j) {
    skeleton.joints.push_back(scene.nodes[joints.nodes[j]].id);
    skeleton.inverse_binds.push_back(inverse_affine(joints.worlds[j]));
  }
  return skeleton;
}

}  // namespace pinion
