#pragma once

#include "rig/common/instances/variation.h"
#include "rig/framework/scene/steps.h"

namespace pinion {

// Individuals made from one character, or from one for each type.
struct Crowd : Population {
  Shared<Variation> variation;

  // With its accessories, and its types' own characters.
  std::vector<Id> scenery() const override;
  bool operator==(const Crowd&) const = default;
};
FeatureKind crowd_kind();

// Of their markers.
inline Id trigger_id(const Crowd& crowd, int transition) { return fmt::format("{}/trigger/{}", crowd.id, transition); }
inline Id shape_feature_id(const Crowd& crowd, int feature) { return fmt::format("{}/feature/{}", crowd.id, feature); }

}  // namespace pinion
