#pragma once

#include "rig/common/anatomy/shape/limb_guides.h"

namespace pinion::fitting {

// For each of the reading's sets that has a role, the piece that names and proportions it. A limb that the template
// lacks borrows a piece from a bundled one, under names that are still free. Legs are numbered from the front.
std::vector<std::optional<PartPlan>> plan_parts(const Reading& reading);

PartPlan plan_of(const BodyTemplate& plan, const BodyTemplate::Piece& piece);

}  // namespace pinion::fitting
