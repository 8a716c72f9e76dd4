#pragma once

#include <array>
#include <string>

#include "rig/framework/document/settings.h"

namespace pinion {

// Which outline and colour a feather gets.
enum class FeatherKind { primary, secondary, covert, small, under, tail };
inline bool is_long(FeatherKind kind) {
  return kind == FeatherKind::primary || kind == FeatherKind::secondary || kind == FeatherKind::tail;
}

// A row of feathers. Places along the arm run from 0 at the shoulder, by 1 at the elbow and 2 at the wrist, to 3.
struct FeatherGroup {
  // Flight feathers make the wing's outline; other rows take their length and fan from the flight feathers there.
  enum class Role { flight, covert, tail };

  std::string name;
  std::string label;
  Role role;
  FeatherKind kind;
  std::string covers;  // the group that it matches feather for feather, if any
  int count;
  double start;
  double end;
  Numbers lengths;
  Numbers fan_degrees;
  float lead = 0;          // from the bones (0) to the leading edge (1)
  float height = 1;        // of the quill above the bones, in the arm's half-thickness
  float tip_height = 1;    // the same for the tip, above the flight feather's arch
  bool over_back = false;  // it grows from the back, and closes over that as the wing folds
  double width = 1;

  std::string key(const char* setting) const { return "wing." + name + "." + setting; }
};

// In the order in which they are laid, the lowest first.
const std::vector<FeatherGroup>& feather_groups();
// Throws, listing the groups, if there is none of that name.
const FeatherGroup& feather_group(const std::string& name);

}  // namespace pinion
