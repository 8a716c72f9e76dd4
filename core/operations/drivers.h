#pragma once

#include "core/animation/curve.h"
#include "core/schedule/rig.h"

namespace pinion {

// Adds curve(driver) to a channel, on top of its keys and of other driven keys.
struct DrivenKey : Operation {
  int driver_channel = -1;
  // If set, the driver is this node's channel as constraints and IK left it, not as it was keyed.
  int solved_node = -1;
  int driven_channel = -1;
  Curve curve;
  Dependencies dependencies(const Rig& rig) const override;
  void run(const Evaluation& now) const override;
};

// An FK control. The joint's own keys, then the offset's automation, then the control's keys add up in that order,
// and the control rides along. `offset` is a sibling of the joint, and the control's parent.
struct FkControl : Operation {
  int joint = -1;
  int offset = -1;
  int control = -1;
  Dependencies dependencies(const Rig& rig) const override;
  void run(const Evaluation& now) const override;
};

// Gives a joint along a bone a share of another joint's roll, so that a forearm twists instead of pinching.
struct TwistShare : Operation {
  int joint = -1;
  int source = -1;
  Vec3 axis_in_source = kZ;  // in the source's rest frame
  float share = 0.5F;
  Dependencies dependencies(const Rig& rig) const override;
  void run(const Evaluation& now) const override;
};

}  // namespace pinion
