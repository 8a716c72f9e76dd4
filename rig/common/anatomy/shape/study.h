#pragma once

#include "rig/common/anatomy/shape/accessories.h"
#include "rig/common/anatomy/shape/reading.h"

namespace pinion::fitting {

inline constexpr int kMostTried = 8;  // of the best readings are put on trial, which may change their order

// A creature's surface without what it wears and holds, and its readings, which point into it.
struct Study {
  std::unique_ptr<BodySurface> body;
  std::vector<Reading> readings;  // best first; there is at least one
  std::vector<Prop> props;
};

// `surface` is the creature alone, with no floor. With no `plan`, it may mix the bundled templates.
// Throws if it has no two ends.
Study study_creature(PiecedSurface surface, const BodyTemplate* plan, const FitHints& hints);

}  // namespace pinion::fitting
