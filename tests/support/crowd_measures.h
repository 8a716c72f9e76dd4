#pragma once

#include "rig/common/instances/instance_set.h"
#include "tests/support/fixtures.h"

namespace pinion::test {

// The generated man, made once: with the clips "walk" and "walk_cycle" from a gait, and a breathing "idle".
const Snapshot& man();
// The same with one material, "painted", whose picture has all his colours.
const Snapshot& painted_man();

Snapshot crowd_of(const Snapshot& character, const SettingValues& settings);
inline const InstanceSet& instances_in(const Snapshot& crowd) {
  return *crowd.scene->products.all<InstanceSet>().at(0);
}

// All its meshes at rest, end to end.
std::vector<Vec3> member_shape(const InstanceSet& instances, int member);
// The linear colour that the first mesh of `dressed` has where the first mesh of `base` is nearest to a place.
Vec3 colour_near(const BakedScene& base, const BakedScene& dressed, Vec3 place);
// For every pair of members, in rising order: their root mean square distance once place and size are taken out.
std::vector<float> pair_distances(const InstanceSet& instances);

// The most that a joint strays sideways while it is down, over a leg's length; and how many frames were counted.
struct Drift {
  float most = 0;
  int frames = 0;
};
// `is_down` has a value for each frame at 30 a second.
Drift drift_while(const Snapshot& character, const std::string& clip, const std::string& joint,
                  const std::vector<bool>& is_down, float leg_length);
std::vector<Vec3> track_of(const Snapshot& character, const std::string& clip, const std::string& joint);

}  // namespace pinion::test
