#pragma once

#include "rig/common/instances/prototype.h"

namespace pinion {

// A stretch of the body, as a tailor would divide it.
enum class BodyZone { head, trunk, hips, arm, hand, leg, foot, tail, wing };
inline constexpr int kBodyZones = 9;

// One mesh of a prototype at rest, in the creature's own axes, by the vertices of its split mesh.
struct RestSkin {
  const SplitMesh* split;
  std::vector<Vec3> places;
  std::vector<Vec3> normals;
  std::vector<BodyZone> zones;  // of the joint that moves each most
};
std::vector<RestSkin> rest_skins(const Prototype& prototype);

}  // namespace pinion
