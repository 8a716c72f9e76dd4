#pragma once

#include "core/schedule/rig.h"

namespace pinion {

// What all constraints share: the node that they move, and how much.
struct Constraint : Operation {
  int node = -1;
  int influence_channel = -1;  // none: full influence

 protected:
  float influence(const Evaluation& now) const;
  Dependencies base_dependencies(const Rig& rig) const;
  void move_to(const Evaluation& now, Vec3 position_in_world) const;
  void turn_to(const Evaluation& now, Quat rotation_in_world) const;
};

struct ConstraintTarget {
  int node = -1;            // -1: the world
  int weight_channel = -1;  // none: weight 1
  Transform offset;
};

struct TargetedConstraint : Constraint {
  std::vector<ConstraintTarget> targets;
  Dependencies dependencies(const Rig& rig) const override;
};

// Point, orient, parent and scale constraints: the weighted mean of the targets, with their offsets.
// A point constraint's offset is in the frame of the node's parent; a parent constraint's, in the target's.
struct TransformConstraint : TargetedConstraint {
  enum class Kind { point, orient, parent, scale } kind = Kind::parent;
  void run(const Evaluation& now) const override;
};

// The offset with which a constraint leaves the node where it is.
Transform kept_offset(TransformConstraint::Kind kind, const Mat4& node_world, const Mat4& parent_world,
                      const Mat4& target_world);

// Points `aim_axis` at the mean of the targets. With no `up_node` it takes the shortest turn from the node's own
// pose, so it has no pole to flip over.
struct AimConstraint : TargetedConstraint {
  Vec3 aim_axis = kZ;
  Vec3 up_axis = kY;
  int up_node = -1;
  // Stretch-to: above zero, the node is also scaled along its main axis by the distance over this length.
  float unstretched_length = 0;
  float volume_kept = 0;
  Dependencies dependencies(const Rig& rig) const override;
  void run(const Evaluation& now) const override;
};

// Rolls a limb about the line from `node` to `end`, so that `middle` points at the mean of the targets.
struct PoleConstraint : TargetedConstraint {
  int middle = -1;
  int end = -1;
  float offset_radians = 0;
  Dependencies dependencies(const Rig& rig) const override;
  void run(const Evaluation& now) const override;
};

// Carries the node along a spline through other nodes, at an even speed; `follow` turns its +Z along the way.
struct MotionPath : Constraint {
  std::vector<int> path_nodes;
  int progress_channel = -1;
  bool follow = true;
  Dependencies dependencies(const Rig& rig) const override;
  void run(const Evaluation& now) const override;
};

}  // namespace pinion
