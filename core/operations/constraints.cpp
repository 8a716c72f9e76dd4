#include "core/operations/constraints.h"

namespace pinion {
namespace {

float weight_of(const Evaluation& now, const ConstraintTarget& target) {
  return target.weight_channel < 0 ? 1 : std::max(now.pose.channels[target.weight_channel], 0.F);
}

Mat4 world_of(const Evaluation& now, const ConstraintTarget& target) {
  return target.node < 0 ? Mat4(1) : now.pose.world[target.node];
}

// False if no target has any weight, which switches the constraint off.
template <class Place>
bool mean_of(const Evaluation& now, std::span<const ConstraintTarget> targets, Transform& mean, Place place) {
  float total = 0;
  for (const ConstraintTarget& target : targets) {
    const float weight = weight_of(now, target);
    if (weight == 0) continue;
    total += weight;
    mean = blend(mean, place(world_of(now, target), target.offset), weight / total);
  }
  return total > 0;
}

Transform position_only(const Mat4& world, const Transform& /*offset*/) { return {origin_of(world)}; }

}  // namespace

float Constraint::influence(const Evaluation& now) const {
  return influence_channel < 0 ? 1 : saturate(now.pose.channels[influence_channel]);
}

Dependencies Constraint::base_dependencies(const Rig& rig) const {
  return {.reads_channels = {influence_channel}, .reads_worlds = {rig.nodes[node].parent}, .writes_locals = {node}};
}

void Constraint::move_to(const Evaluation& now, Vec3 position_in_world) const {
  Vec3& translation = now.pose.local[node].translation;
  translation =
      mix(translation, transform_point(inverse_affine(now.parent_world(node)), position_in_world), influence(now));
}

void Constraint::turn_to(const Evaluation& now, Quat rotation_in_world) const {
  Quat& rotation = now.pose.local[node].rotation;
  rotation =
      normalize(slerp(rotation, conjugate(rotation_of(now.parent_world(node))) * rotation_in_world, influence(now)));
}

Dependencies TargetedConstraint::dependencies(const Rig& rig) const {
  Dependencies uses = base_dependencies(rig);
  for (const ConstraintTarget& target : targets) {
    uses.reads_worlds.push_back(target.node);
    uses.reads_channels.push_back(target.weight_channel);
  }
  return uses;
}

void TransformConstraint::run(const Evaluation& now) const {
  const Mat4 parent = now.parent_world(node);
  Transform mean;
  const bool active = mean_of(now, targets, mean, [&](const Mat4& world, const Transform& offset) {
    const Transform target = decompose(world);
    return Transform{target.translation + transform_vector(kind == Kind::point ? parent : world, offset.translation),
                     target.rotation * offset.rotation, target.scale * offset.scale};
  });
  if (!active) return;
  if (kind == Kind::point || kind == Kind::parent) move_to(now, mean.translation);
  if (kind == Kind::orient || kind == Kind::parent) turn_to(now, mean.rotation);
  if (kind == Kind::scale) {
    Transform& local = now.pose.local[node];
    const Vec3 inherited = glm::max(abs(decompose(parent * mat4_cast(local.rotation)).scale), Vec3(1e-12F));
    local.scale = mix(local.scale, mean.scale / inherited, influence(now));
  }
}

Transform kept_offset(TransformConstraint::Kind kind, const Mat4& node_world, const Mat4& parent_world,
                      const Mat4& target_world) {
  const Transform node = decompose(node_world), target = decompose(target_world);
  const Mat4& frame = kind == TransformConstraint::Kind::point ? parent_world : target_world;
  return {transform_vector(inverse_affine(frame), node.translation - target.translation),
          conjugate(target.rotation) * node.rotation, node.scale / glm::max(abs(target.scale), Vec3(1e-12F))};
}

Dependencies AimConstraint::dependencies(const Rig& rig) const {
  Dependencies uses = TargetedConstraint::dependencies(rig);
  uses.reads_worlds.push_back(up_node);
  return uses;
}

void AimConstraint::run(const Evaluation& now) const {
  Transform mean;
  if (!mean_of(now, targets, mean, position_only)) return;
  const Transform here = decompose(now.world_so_far(node));
  const Vec3 sight = mean.translation - here.translation;
  Quat aimed = rotation_between(here.rotation * aim_axis, sight) * here.rotation;
  if (up_node >= 0) {
    const Vec3 axis = aimed * aim_axis, up = origin_of(now.pose.world[up_node]) - here.translation;
    aimed = angleAxis(signed_angle(aimed * up_axis, up, axis), axis) * aimed;
  }
  turn_to(now, aimed);
  if (unstretched_length <= 0) return;
  const float reach = length(transform_vector(inverse_affine(now.parent_world(node)), sight));
  const float stretch = mix(1.F, std::max(reach / unstretched_length, 1e-3F), influence(now));
  Vec3 factors(std::pow(stretch, -volume_kept / 2));
  factors[best_index(3, [&](int axis) { return std::abs(aim_axis[axis]); })] = stretch;
  now.pose.local[node].scale *= factors;
}

Dependencies PoleConstraint::dependencies(const Rig& rig) const {
  Dependencies uses = TargetedConstraint::dependencies(rig);
  uses.writes_locals = {node, middle, end};  // to take its turn among the limb's other solvers
  return uses;
}

void PoleConstraint::run(const Evaluation& now) const {
  Transform mean;
  if (!mean_of(now, targets, mean, position_only)) return;
  const Mat4 upper = now.world_so_far(node), lower = upper * to_matrix(now.pose.local[middle]);
  const Vec3 root = origin_of(upper);
  const Vec3 axis = unit_or(transform_point(lower, now.pose.local[end].translation) - root, kZ);
  const float roll = signed_angle(origin_of(lower) - root, mean.translation - root, axis) + offset_radians;
  turn_to(now, angleAxis(roll, axis) * rotation_of(upper));
}

Dependencies MotionPath::dependencies(const Rig& rig) const {
  Dependencies uses = base_dependencies(rig);
  append(uses.reads_worlds, path_nodes);
  uses.reads_channels.push_back(progress_channel);
  return uses;
}

void MotionPath::run(const Evaluation& now) const {
  Pose::Scratch& scratch = now.pose.scratch;
  scratch.points.clear();
  for (const int point : path_nodes) scratch.points.push_back(origin_of(now.pose.world[point]));
  scratch.path.set_spline(scratch.points);
  const float along = saturate(now.pose.channels[progress_channel]) * scratch.path.length();
  move_to(now, scratch.path.at(along));
  if (follow) turn_to(now, look_along(scratch.path.tangent(along), Vec3(now.pose.world[path_nodes.front()][1])));
}

}  // namespace pinion
