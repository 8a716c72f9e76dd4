#include "rig/wing/kept/wing_skeleton.h"

#include "core/animation/path.h"
#include "rig/wing/wing_anatomy.h"

namespace pinion::kept {
namespace {

// A spread wing's bones may droop and rise this much. Beyond that, the model was posed in mid-beat.
constexpr float kMostDroop = radians(22.F), kMostRise = radians(25.F);
constexpr float kKeptDihedral = 0.5F;
// A finger that starts this share of its length from its parent's joint, and points this nearly away from it, is the
// outer part of a bone that starts there.
constexpr float kLeastMetacarpal = 0.2F, kMostKnuckleBend = radians(35.F);
// Where a wrist usually is, as a share of the arm's length; and what a wrist there, or one more finger on it, is worth
// against standing one arm's length farther forward.
constexpr float kUsualWrist = 0.45F, kUsualWristWorth = 2, kFingerWorth = 0.1F;

// Where joints were when the meshes were bound, moved as one so that the chest is where it rests.
class ModelledPose {
 public:
  ModelledPose(const std::vector<MeshItem>& meshes, const Id& chest, const Assembly& nodes) : nodes_(nodes) {
    for (const MeshItem& mesh : meshes) {
      if (mesh.skin.inverse_binds.empty()) continue;
      const int anchor = anchor_of(mesh.skin, chest);
      const Mat4 placement = world(mesh.skin.joints[anchor]) * mesh.skin.inverse_binds[anchor];
      placements_[mesh.id] = placement;
      for (int j = 0; j < count(mesh.skin.joints); ++j)
        worlds_.try_emplace(mesh.skin.joints[j], placement * inverse_affine(mesh.skin.inverse_binds[j]));
    }
  }

  Mat4 world(const Id& id) const {
    for (const Node* above = nodes_.find(id); above != nullptr; above = nodes_.find(above->parent)) {
      if (worlds_.contains(above->id))
        return worlds_.at(above->id) * inverse_affine(nodes_.rest_world(above->id)) * nodes_.rest_world(id);
    }
    return nodes_.rest_world(id);
  }

  Mat4 placement(const MeshItem& mesh) const {
    if (mesh.skin.empty()) return world(mesh.carrier);
    return placements_.contains(mesh.id) ? placements_.at(mesh.id) : Mat4(1);
  }

 private:
  int anchor_of(const Skin& skin, const Id& chest) const {
    for (const Node* above = nodes_.find(chest); above != nullptr; above = nodes_.find(above->parent)) {
      if (const int found = index_of(skin.joints, above->id); found >= 0) return found;
    }
    return 0;
  }

  const Assembly& nodes_;
  std::map<Id, Mat4> worlds_;
  std::map<Id, Mat4> placements_;
};

FingerChain chain_of(const Body& body, const Part& part) {
  FingerChain chain{.name = part.id, .guides = part.guides};
  for (int g = 0; g < count(part.guides); ++g) {
    chain.joints.push_back(joint_id(body, part, g));
    if (g + 1 < count(part.guides)) chain.controls.push_back(fk_control_id(body, part, g));
  }
  return chain;
}

// A model that Pinion exported has the helper joints that it made, and those are no fingers.
bool is_exported_helper(const Part& part, const Assembly& nodes) {
  const std::string name = part.joints.empty() ? "" : nodes.find(part.joints.front())->name;
  return name.starts_with("wing_panel_") || name.starts_with("wing_fan_");
}

std::vector<FingerChain> fingers_of(const Body& body, const Part& wing, const Assembly& nodes) {
  std::vector<FingerChain> fingers;
  std::vector<Id> parents{wing.id};
  for (const Part& part : body.parts) {
    if (part.kind != PartKind::digit || !contains(parents, part.parent) || is_exported_helper(part, nodes)) continue;
    parents.push_back(part.id);
    fingers.push_back(chain_of(body, part));
  }
  return fingers;
}

// The bone that the node is or hangs from, among those so far.
int bone_above(const WingSkeleton& wing, const Id& id, const Assembly& nodes) {
  for (const Node* above = nodes.find(id); above != nullptr; above = nodes.find(above->parent)) {
    const int joint = wing.joint_named(above->id);
    if (joint >= 0 && joint <= count(wing.bones)) return joint - 1;
  }
  return -1;
}

void add_bones(WingSkeleton& wing, const FingerChain& chain, const Assembly& nodes) {
  for (int g = 0; g < count(chain.controls); ++g) {
    const Mat3 axes(wing.from_world * nodes.rest_world(chain.joints[g]));
    wing.bones.push_back({chain.controls[g], bone_above(wing, chain.joints[g], nodes),
                          transform_point(wing.from_world, chain.guides[g]),
                          transform_point(wing.from_world, chain.guides[g + 1]),
                          Mat3(unit_or(axes[0], kX), unit_or(axes[1], kY), unit_or(axes[2], kZ))});
    const Node& node = *nodes.find(chain.joints[g]);
    wing.bones.back().to_shift =
        mat3_cast(conjugate(node.rest.rotation)) * Mat3(inverse_affine(nodes.rest_world(node.parent)) * wing.to_world);
    wing.joints.push_back({chain.joints[g], count(wing.bones) - 1});
  }
}

void add_skin_joints(WingSkeleton& wing, const std::vector<MeshItem>& meshes, const Assembly& nodes) {
  for (const MeshItem& mesh : meshes) {
    for (const Id& id : mesh.skin.empty() ? std::vector{mesh.carrier} : mesh.skin.joints) {
      if (wing.joint_named(id) < 0) wing.joints.push_back({id, bone_above(wing, id, nodes)});
    }
  }
}

void find_roles(WingSkeleton& wing, const Body& body, const Assembly& nodes) {
  std::map<Id, PartKind> roles;
  for (const Part& part : body.parts) {
    for (int g = 0; g < count(part.guides) && part.kind != PartKind::digit; ++g)
      roles[joint_id(body, part, g)] = part.kind;
  }
  // What hangs from no part is scenery, such as a floor, unless it carries the trunk.
  std::vector<Id> over_trunk;
  for (const Node* above = nodes.find(wing.joints[WingSkeleton::kChest].id); above != nullptr;
       above = nodes.find(above->parent))
    over_trunk.push_back(above->id);
  for (WingSkeleton::Joint& joint : wing.joints) {
    const Node* above = nodes.find(joint.id);
    while (above != nullptr && !roles.contains(above->id)) above = nodes.find(above->parent);
    joint.role = above != nullptr                 ? roles.at(above->id)
                 : contains(over_trunk, joint.id) ? PartKind::spine
                                                  : PartKind::prop;
  }
}

void find_pivots(WingSkeleton& wing) {
  for (const WingSkeleton::Finger& finger : wing.fingers) {
    WingSkeleton::Bone& bone = wing.bones[finger.first];
    if (bone.parent < wing.shoulder) continue;
    const Vec3 wrist = wing.on_bone(bone.parent, 0).modelled(), knuckle = wing.on_bone(finger.first, 0).modelled(),
               tip = wing.on_bone(finger.end() - 1, 1).modelled();
    if (distance(wrist, knuckle) > kLeastMetacarpal * distance(knuckle, tip) &&
        angle_between(knuckle - wrist, tip - knuckle) < kMostKnuckleBend)
      bone.pivot = transform_point(wing.joints[WingSkeleton::joint_of(finger.first)].stored, wrist);
  }
}

// Each arm bone that stands too steeply is turned about the trunk's axis, with all that it carries.
void level(WingSkeleton& wing) {
  for (int b = wing.shoulder; b < wing.arm_bones; ++b) {
    const Vec3 way = unit_or(wing.bones[b].spread_way(), kX);
    const float rise = std::atan2(way.y, way.x), sideways = smoothstep(0.3F, 0.6F, length(Vec2(way)));
    const Quat turn = angleAxis((std::clamp(rise, -kMostDroop, kMostRise) - rise) * sideways, kZ);
    std::vector<bool> carried(wing.bones.size());
    for (int other = b; other < count(wing.bones); ++other) {
      WingSkeleton::Bone& bone = wing.bones[other];
      carried[other] = other == b || (bone.parent >= 0 && carried[bone.parent]);
      if (carried[other]) bone.spread = turn * bone.spread;
    }
  }
}

// An artist's arm has any number of bones. Its wrist is where it stands farthest forward and the fingers fan out.
void find_elbow_and_wrist(WingSkeleton& wing) {
  const int first = wing.shoulder, bones = wing.arm_bones - first;
  wing.elbow = first + std::min(1, bones - 1);
  wing.wrist = first + std::min(2, bones - 1);
  if (wing.part->joints.empty() || bones <= 3) return;
  std::vector<Vec3> places{Vec3(0)};
  std::vector<float> alongs{0};
  for (int b = first; b < wing.arm_bones; ++b) {
    places.push_back(places.back() + wing.bones[b].spread_way());
    alongs.push_back(alongs.back() + length(wing.bones[b].spread_way()));
  }
  const int wrist = 2 + best_index(bones - 2, [&](int choice) {
                      const int j = choice + 2;
                      const auto fingers = std::ranges::count(
                          wing.fingers, first + j,
                          [&](const WingSkeleton::Finger& finger) { return wing.bones[finger.first].parent; });
                      const float forward = flattened(places[j], unit_or(places.back(), kX)).z / alongs.back();
                      return forward - kUsualWristWorth * square(alongs[j] / alongs.back() - kUsualWrist) +
                             kFingerWorth * std::max(static_cast<float>(fingers) - 1, 0.F);
                    });
  wing.wrist = first + wrist;
  wing.elbow = first + 1 + best_index(wrist - 1, [&](int j) { return -std::abs(alongs[j + 1] - alongs[wrist] / 2); });
}

}  // namespace

WingSkeleton::WingSkeleton(const Body& body, const Part& wing, int first_folding,
                           std::span<const FingerChain> more_fingers, const std::vector<MeshItem>& meshes,
                           const Assembly& nodes)
    : part(&wing) {
  if (count(wing.guides) < 2 || !(Path(wing.guides).length() > 1e-7F))
    throw Error("the guides of '{}' coincide; move them apart", wing.id);
  Transform frame = trunk_frame(body);
  frame.scale.x = sign_of(wing.side);
  to_world = to_matrix(frame);
  from_world = inverse_affine(to_world);

  joints.push_back({nodes.find(joint_id(body, wing, 0))->parent});
  add_bones(*this, chain_of(body, wing), nodes);
  arm_bones = count(bones);
  shoulder = std::min(first_folding, arm_bones - 1);
  std::vector<FingerChain> chains = fingers_of(body, wing, nodes);
  append(chains, more_fingers);
  for (const FingerChain& chain : chains) {
    if (chain.controls.empty()) continue;
    fingers.push_back({chain, count(bones)});
    add_bones(*this, chain, nodes);
  }
  add_skin_joints(*this, meshes, nodes);
  find_roles(*this, body, nodes);

  const ModelledPose modelled(meshes, joints[kChest].id, nodes);
  for (Joint& joint : joints) {
    joint.to_joint = inverse_affine(modelled.world(joint.id)) * to_world;
    joint.stored = from_world * nodes.rest_world(joint.id) * joint.to_joint;
  }
  for (const MeshItem& mesh : meshes) from_meshes.push_back(from_world * modelled.placement(mesh));
  for (int b = 0; b < count(bones); ++b) bones[b].spread = conjugate(rotation_of(joints[joint_of(b)].stored));
  find_pivots(*this);
  level(*this);
  find_elbow_and_wrist(*this);
}

int WingSkeleton::joint_named(const Id& id) const {
  const Joint* found = find_by_id(joints, id);
  return found == nullptr ? -1 : static_cast<int>(found - joints.data());
}

bool WingSkeleton::is_stored_spread() const {
  return std::ranges::all_of(bones, [](const Bone& bone) { return std::abs(bone.spread.w) > 1 - 1e-6F; });
}

float WingSkeleton::excess_dihedral() const {
  Vec3 way(0);
  for (int b = shoulder; b < arm_bones; ++b) way += bones[b].spread_way();
  const float dihedral = std::atan2(way.y, std::abs(way.x));
  return dihedral - kKeptDihedral * std::max(dihedral, 0.F);
}

CarriedPoint WingSkeleton::on_bone(int bone, float share) const {
  const Vec3 stored = mix(bones[bone].root(), bones[bone].end, share);
  return {transform_point(inverse_affine(joints[joint_of(bone)].stored), stored), wholly_on(joint_of(bone))};
}

void WingSkeleton::place_bones(std::span<const Quat> turns, float open, std::vector<Mat4>& moves) const {
  moves.resize(bones.size());
  for (int b = 0; b < count(bones); ++b) {
    const Bone& bone = bones[b];
    const Vec3 start = bone.parent < 0 ? bone.start : transform_point(moves[bone.parent], bone.start);
    moves[b] = to_matrix({start - turns[b] * bone.start, turns[b]});
    if (!bone.pivot) continue;
    const Vec3 hub = transform_point(moves[bone.parent], bones[bone.parent].root());
    moves[b][3] += Vec4((hub - transform_point(moves[b], *bone.pivot)) * open, 0);
  }
}

Motions WingSkeleton::motions(std::span<const Quat> turns) const {
  std::vector<Mat4> moves;
  place_bones(turns, 1, moves);
  Motions all;
  all.reserve(joints.size());
  for (const Joint& joint : joints) all.push_back(joint.bone < 0 ? joint.stored : moves[joint.bone] * joint.stored);
  return all;
}

Motions WingSkeleton::spread_motions() const {
  std::vector<Quat> turns;
  turns.reserve(bones.size());
  for (const Bone& bone : bones) turns.push_back(bone.spread);
  return motions(turns);
}

}  // namespace pinion::kept
