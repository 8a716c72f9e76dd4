#pragma once

#include "rig/wing/groups.h"
#include "rig/wing/wing.h"

namespace pinion {

// One two-sided material for all of a bird's feathers, painted from the `wing.colour` settings and the model's pattern.
struct FeatherAtlas {
  // In the texture, from the outer vane at the quill to the inner one at the tip.
  struct Cell {
    Vec2 low;
    Vec2 high;
  };
  struct Row {
    std::vector<Cell> upper;  // the group's feathers take them in turn
    std::vector<Cell> lower;  // empty where the two sides are alike
  };

  Material material;
  std::map<std::string, Row> rows;  // by group
};

std::shared_ptr<const FeatherAtlas> feather_atlas(const Wings& wings, const Settings& settings);

}  // namespace pinion
