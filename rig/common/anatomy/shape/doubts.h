#pragma once

#include "rig/common/anatomy/shape/reading.h"

namespace pinion::fitting {

// What stays unclear in a reading.
struct Doubts {
  std::vector<bool> sets;  // a limb suits its role ill, or a reading nearly as good gives it another
  bool head = false;       // a reading nearly as good faces the other way
  bool trunk = false;      // something large has no part, or a reading nearly as good has more limbs
};

// `readings` are all that were found, with the chosen one among them.
Doubts doubts_about(const Reading& chosen, std::span<const Reading> readings);

}  // namespace pinion::fitting
