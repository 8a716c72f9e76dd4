#pragma once

#include "rig/common/anatomy/shape/limb_guides.h"

namespace pinion::fitting {

// The last bone of a neck.
struct HeadBone {
  Vec3 joint;
  Vec3 tip;
  float share;  // of the axis, where it starts
};

// From the hinge to the chin: below the mouth's cleft where the head's profile shows one, and otherwise along the
// underside of the head. Empty if the head has no profile to read.
std::vector<Vec3> jaw_guides(const BodySurface& body, const Reading& reading, const HeadBone& head);

// The middle of an eyeball on that side (1 for the left and -1 for the right), and the front of it. Empty unless the
// eyes are separate round pieces.
std::vector<Vec3> eye_guides(const BodySurface& body, const Reading& reading, const HeadBone& head, float side);

}  // namespace pinion::fitting
