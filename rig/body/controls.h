#pragma once

#include "rig/common/anatomy/body.h"
#include "rig/framework/scene/assembly.h"

namespace pinion {

// How large controls must be to stand clear of the skin.
struct BodySizes {
  float footprint = 1;
  std::map<Id, float> radii;  // by joint
};

BodySizes measure_body(const Body& body, const std::vector<MeshItem>& meshes, const Assembly& earlier);

// FK on every bone; on limbs also IK, a pole, spaces and foot roll; on long spines, necks and tails also spline IK.
void add_controls(const Body& body, const Part& part, const BodySizes& sizes, Assembly& out);

}  // namespace pinion
