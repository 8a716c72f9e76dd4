#pragma once

#include <string>

#include "rig/common/anatomy/part.h"

namespace pinion {

// What a joint's name suggests. Riggers call a foreleg an arm and an arm a foreleg, so `forelimb` covers both.
enum class NameHint {
  none,
  trunk,
  neck,
  head,
  tail,
  forelimb,
  leg,
  wing,
  fin,
  tentacle,
  digit,
  jaw,
  eye,
  ear,
  antenna,
  prop,
  soft_tissue,
  twist
};

// Reads words in any of the usual spellings: "mixamorig:LeftForeArm", "DEF-upper_arm.L.001", "lThighBend".
NameHint hint_in_name(const std::string& name);

}  // namespace pinion
