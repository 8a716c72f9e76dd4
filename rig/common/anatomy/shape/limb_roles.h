#pragma once

#include "rig/common/anatomy/shape/body_axis.h"
#include "rig/common/anatomy/shape/evidence.h"
#include "rig/common/anatomy/templates.h"

namespace pinion::fitting {

// How a set of limbs lies on the body, for one axis, left and up.
struct LimbTraits {
  float share = 0;      // along the axis
  float length = 0;     // sizes
  float span = 0;       // its length over the axis's
  float area = 0;       // of the whole surface, both limbs together
  float roundness = 0;  // 1 for a tube and 0 for a sheet
  float stoutness = 0;  // radius over length
  float taper = 0;      // its radius in the half at the base over that in the half at the tip
  float club = 0;       // its widest in the half at the tip over its narrowest in the other, as for a claw
  float dorsal = 0;     // 1 if it grows on the back, 0 on the flank and -1 on the belly
  float headward = 0;   // the cosine of its direction to the axis's
  float outward = 0;    // and to the side
  float clearance = 0;  // its lowest point's height above the ground, over its base's: 0 if it stands there
  float drop = 0;       // how far its lowest point lies below its base, over its length
  float on_head = 0;    // 0 to 1: it grows near the head's end, where ears and horns do
  float in_row = 0;     // 0 to 1: others like it follow along the back, as plates and spikes do
  std::optional<PartKind> marked;
};

std::vector<LimbTraits> limb_traits(const BodySurface& body, const LimbLayout& layout, const BodyAxis& axis, Vec3 left,
                                    Vec3 up);

// What one set of limbs is taken for.
struct LimbRole {
  std::optional<PartKind> kind;  // none for a horn, a plate or a tuft, which just follows the body
  int piece = -1;                // of the template; -1 where the template has no such limb
  float cost = 0;
};

struct RoleAssignment {
  std::vector<LimbRole> roles;  // for each set
  Evidence evidence;            // with that of the template's limbs that no set took
};

// The cheapest roles under one template, if they cost less than `bound`. Only if `mixes` may the creature have limbs
// that the template lacks; marked ones always may.
std::optional<RoleAssignment> assign_roles(std::span<const LimbTraits> sets, const BodyTemplate& plan, bool mixes,
                                           float bound);

// Whether the piece is one that a set of limbs can be: not the trunk, a finger or a part of the face.
bool is_limb_piece(const BodyTemplate& plan, const BodyTemplate::Piece& piece);

}  // namespace pinion::fitting
