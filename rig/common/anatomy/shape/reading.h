#pragma once

#include "rig/common/anatomy/shape/limb_roles.h"

namespace pinion::fitting {

// One whole account of a creature: which way it stands, its body plan, and what each limb is.
struct Reading {
  std::shared_ptr<const LimbLayout> layout;
  std::shared_ptr<const BodyAxis> axis;
  const BodyTemplate* plan = nullptr;
  Vec3 left = kX;
  Vec3 up = kY;
  std::vector<LimbTraits> traits;  // for each of the layout's sets
  std::vector<LimbRole> roles;
  Evidence evidence;  // against it

  float cost() const { return evidence.cost(); }
  Vec3 forward() const { return cross(left, up); }
  // A ring of tentacles has a head, but any side may be its front.
  bool has_front() const { return plan->first(PartKind::tentacle) == nullptr; }
  // What the skin at that patch moves with. The axis is all `spine` but for its two end fifths.
  PartKind role_at(int patch) const;
};

// The readings of a surface under these templates, cheapest first. Each differs from all before it in some limb's role
// or in its facing. There is at least one unless the surface is too small to have two ends.
// Only if `mixes` may the creature have limbs that its template lacks.
std::vector<Reading> find_readings(const BodySurface& body, std::span<const BodyTemplate> plans, bool mixes,
                                   const FitHints& hints);

}  // namespace pinion::fitting
