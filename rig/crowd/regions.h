#pragma once

#include "rig/common/instances/instance_set.h"
#include "rig/crowd/swatches.h"

namespace pinion {

// What each swatch is part of: a person's skin, hair, irises and garments, or an animal's coat and markings.
struct FoundRegions {
  std::vector<ColourRegion> regions;
  std::vector<int> of_swatch;
};
FoundRegions find_regions(const Survey& survey, const Body& body);

}  // namespace pinion
