#pragma once

#include "rig/common/anatomy/shape/limb_guides.h"

namespace pinion::fitting {

// The skin of a broad wing, cut into chords from the flank to the tip. It may be spread, raised, swept or bent.
class WingChords {
 public:
  WingChords(const BodySurface& body, const Reading& reading, const Limb& wing);

  // The arm behind the leading edge, with as many guides as the plan has. Empty if the wing is too small to cut.
  std::vector<Vec3> arm(const PartPlan& plan) const;
  // A rib of a membrane, from the wrist to the trailing edge, fanned as the plans have it.
  std::vector<Vec3> rib(const PartPlan& plan, const PartPlan& arm_plan, std::span<const Vec3> arm) const;

 private:
  struct Chord {
    std::vector<Vec3> skin;
    Vec3 ahead;       // along it, towards the leading edge
    float front = 0;  // the edges, along `ahead`
    float rear = 0;
  };
  Vec3 behind_edge(int chord, float share) const;
  Vec3 nearest_skin(Vec3 place) const;

  std::vector<Chord> chords_;
  Vec3 tip_;
  Vec3 spine_;  // the axis, where the wing grows
  Vec3 along_;  // and its direction there
  float spacing_;
};

// The arm of a wing that is only relief on the flank. `side` is 1 for the left and -1 for the right, and the
// trunk runs between the shares `hips` and `chest`.
std::vector<Vec3> folded_wing_guides(const BodySurface& body, const Reading& reading, const PartPlan& plan, float side,
                                     float hips, float chest);

}  // namespace pinion::fitting
