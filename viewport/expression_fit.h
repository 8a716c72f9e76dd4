#pragma once

#include "rig/common/instances/instance_set.h"

namespace pinion {

// What fitting a mesh's morph targets to one member's face adds to them. Each is worked out when it first shows.
class ExpressionFit {
 public:
  // `positions` are those of the mesh's finest level, in the member's shape and with the base's targets at `shares`.
  void apply(const Variants& variants, const Member& member, int mesh, std::span<const float> shares,
             std::span<Vec3> positions);

 private:
  std::vector<std::vector<Vec3>> fitted_;  // each target's offsets
};

}  // namespace pinion
