#pragma once

#include "rig/common/anatomy/part.h"

namespace pinion {

// Whether the part is a wing of skin between fingers, or one of those fingers, as far as the parts alone can tell.
// A fitted wing has fingers only if it is a membrane. Artists also give birds chains for their feathers, so an imported
// wing counts if three fingers fan out from one joint, or if it has any on a creature with four legs.
inline bool is_membrane(const std::vector<Part>& parts, const Part& part) {
  constexpr int kFingersInFan = 3, kQuadrupedLegs = 4;
  const Part* wing = &part;
  while (wing != nullptr && wing->kind == PartKind::digit) wing = find_by_id(parts, wing->parent);
  if (wing == nullptr || wing->kind != PartKind::wing) return false;
  const bool any_will_do =
      wing->joints.empty() || std::ranges::count(parts, PartKind::leg, &Part::kind) >= kQuadrupedLegs;
  std::map<int, int> fingers_at_joint;
  for (const Part& finger : parts) {
    if (finger.kind != PartKind::digit || finger.parent != wing->id) continue;
    if (any_will_do || ++fingers_at_joint[finger.attach] == kFingersInFan) return true;
  }
  return false;
}

}  // namespace pinion
