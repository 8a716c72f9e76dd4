#pragma once

#include "rig/framework/document/items.h"

namespace pinion {

// What an FBX file said that Pinion itself has no use for, kept so that the file can go back as it came.
struct Origin {
  struct Node {
    Id id;  // also of those that import left out, such as empty groups
    std::string name;
    Id parent;
    Transform rest;
    Quat orient{1, 0, 0, 0};
    RotationOrder order = RotationOrder::xyz;
    Id mesh;  // that it held
    bool operator==(const Node&) const = default;
  };

  float frames_per_second = 0;  // 0 if the document did not come from FBX
  float metres_per_unit = 0.01F;
  bool z_up = false;
  std::vector<Node> nodes;
  std::map<std::string, float> clip_starts;  // seconds
  bool operator==(const Origin&) const = default;
};

}  // namespace pinion
