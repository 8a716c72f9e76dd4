#pragma once

#include "core/schedule/rig.h"

namespace pinion {

std::vector<float> initial_channels(const Rig& rig);

// Poses the rig from channel values. Nothing of an earlier pose is read.
void evaluate(const Rig& rig, const Identity& identity, std::span<const float> channels, Pose& pose);
void evaluate(const Rig& rig, const Identity& identity, std::span<const float> channels, std::span<const Step> steps,
              Pose& pose);

// Puts one mesh's palette in `pose.scratch.palette` and its morph targets' shares in `pose.scratch.numbers`.
void prepare_deformation(const Evaluation& now, int mesh);
void deform(const Evaluation& now, int mesh, DeformedMesh& result);

using NodeValues = std::array<float, kNodeChannels>;

// `change` applied in the frame of `base`, which is how channels move a node from its rest transform.
Transform offset_by(const Transform& base, const Transform& change);
Transform change_between(const Transform& base, const Transform& result);
Transform change_from(std::span<const float> node_values, RotationOrder order);
// The channel values for a change, with the angles nearest to those of `near`.
NodeValues values_for(const Transform& change, RotationOrder order, std::span<const float> near);

}  // namespace pinion
