#pragma once

#include "rig/cloth/cloth_feature.h"
#include "tests/support/fixtures.h"

namespace pinion::test {

// The mesh "mesh" as cloth, among other meshes.
Snapshot cloth_among(const Mesh& cloth, const std::vector<Mesh>& others, const SettingValues& settings);
// The most that an edge is ever longer than it was modelled, as a share.
float largest_stretch(const Snapshot& snapshot);

}  // namespace pinion::test
