#pragma once

#include "rig/common/anatomy/shape/reading.h"

namespace pinion::fitting {

// A template's piece, with its guides in the typical creature's own proportions.
struct PartPlan {
  BodyTemplate::Piece piece;
  std::vector<Vec3> typical;
};

// The guides of a leg, arm, fin, tentacle or lesser limb: from a root inside the trunk, where the limb would pivot,
// through its bends to its tip. There are as many as the plan has; a tentacle may have more.
std::vector<Vec3> limb_guides(const BodySurface& body, const Reading& reading, const LimbSet& set, const Limb& limb,
                              const PartPlan& plan);

// The unit directions of the trunk at a share of its axis.
struct TrunkFrame {
  Vec3 centre;
  Vec3 along;  // towards the head
  Vec3 back;
  Vec3 left;
};
TrunkFrame trunk_frame_at(const Reading& reading, float share);

}  // namespace pinion::fitting
