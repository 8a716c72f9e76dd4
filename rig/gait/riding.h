#pragma once

#include "rig/common/terrain/route.h"
#include "rig/framework/scene/steps.h"
#include "rig/gait/walk.h"

namespace pinion {

// Carries walkers along with the cloths in their terrain. A walk is planned on a cloth as it is at its first frame;
// the body and each foot then move as the cloth beneath them does.
class Riding {
 public:
  Riding() = default;
  Riding(const Routed& walker, const Simulation& simulation, std::shared_ptr<const Ground> ground);
  Walk::Frame carried(const Walker& walker, Walk::Frame frame, float seconds) const;
  Foot carried(const Walker& walker, Foot foot, float seconds) const;
  bool operator==(const Riding&) const = default;

 private:
  struct Sheet;
  // It fades out as other ground comes `fade` nearer than the cloth.
  Transform motion_near(Vec3 place, float seconds, float within, float fade) const;

  std::vector<std::shared_ptr<const Sheet>> sheets_;
  std::shared_ptr<const Ground> ground_;
};

}  // namespace pinion
