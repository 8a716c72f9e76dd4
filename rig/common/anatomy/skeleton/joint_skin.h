#pragma once

#include <map>

#include "rig/common/anatomy/skeleton/evidence.h"

namespace pinion {

// The skin that one joint moves. Places and lengths are in the world.
struct JointSkin {
  float area = 0;                 // its share of the whole skin; 0 for a joint that deforms nothing
  Vec3 middle{0};                 // by area
  Vec3 tip{0};                    // where the skin ends, on the line from the joint through `middle`
  float radius = 0;               // the skin's mean distance from that line
  float flatness = 0;             // from 0 for a tube or a ball to 1 for a sheet
  std::vector<Vec3> points;       // a sample of those that it moves more than any other joint does
  std::map<int, float> contacts;  // by joint: the share of the whole skin over which the two blend or border

  float contact_with(int joint) const { return contacts.contains(joint) ? contacts.at(joint) : 0; }
};

// For each of the evidence's joints. With no skin, each bone stands in for a thin rod of it.
std::vector<JointSkin> measure_joint_skins(const SkeletonEvidence& evidence);

}  // namespace pinion
