#pragma once

#include "rig/common/anatomy/shape/reading.h"

namespace pinion::fitting {

// What is wrong with one part. Lengths are in sizes.
struct PartFaults {
  float torn = 0;      // the length of the seams along which its skin parts from its neighbours' when the joints bend
  float unserved = 0;  // the share of the whole skin that is its own but far from any bone; the trunk's is the spine's
  float outside = 0;   // the length of its bones that is in the open air
};

// Whether they are beyond what a rightly read part of that role has.
bool fails_trial(const PartFaults& faults, PartKind role);

struct Trial {
  std::vector<PartFaults> faults;  // for each part
  Evidence evidence;
};

// Binds the surface roughly to a reading's parts, and looks for what would show as soon as they moved: skin that
// tears or that no bone serves, bones outside the body, hips above shoulders, and feet that are not under the body.
Trial try_skeleton(const BodySurface& body, const Reading& reading, std::span<const Part> parts);

}  // namespace pinion::fitting
