#pragma once

#include "rig/common/instances/instance_set.h"

namespace pinion {

// A prototype's colour regions, and where on its materials they lie.
struct RegionLayout {
  struct Slot {
    int mesh;
    int slot;
    int region;  // -1 if it has a picture, and so may have many
    std::shared_ptr<const DyeMap> map;
  };
  std::vector<ColourRegion> regions;
  std::vector<Slot> slots;
};

// Finds the regions, and corrects them by the roles of `rules` and by `dabs`. Materials of the names in `left_alone`
// get no slot.
RegionLayout lay_out_regions(const Prototype& prototype, std::span<const RegionRule> rules,
                             std::span<const RegionDab> dabs, std::span<const std::string> left_alone);

}  // namespace pinion
