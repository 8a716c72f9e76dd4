#pragma once

#include "rig/common/anatomy/shape/reading.h"

namespace pinion::fitting {

// What an axis's two ends look like. Each number is from about -1 to 1, and positive where the head's end has more of
// it.
struct EndCues {
  float detail = 0;  // vertices to an area: modellers spend them on faces
  float bulk = 0;    // thickness
  float eyes = 0;    // small round pieces in pairs
  Vec3 face{0};      // in head radii: from the middle of the head's skin to the middle of its vertices
};

// Whether a piece is small and round, and one of two.
bool is_eyeball(const BodySurface& body, int piece);

EndCues end_cues(const BodySurface& body, const LimbLayout& layout, const BodyAxis& axis);

// What tells against the reading's choice of head and of front. The reading needs its roles.
Evidence facing_evidence(const Reading& reading, const EndCues& ends);

// The mean direction of the trunk, by its bulk, from tail to head.
Vec3 trunk_direction(const BodyAxis& axis);

}  // namespace pinion::fitting
