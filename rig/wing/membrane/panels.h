#pragma once

#include "rig/wing/kept/kept_wing.h"

namespace pinion::kept {

// A line that holds a membrane's edge: the arm, a finger, or the root along the body.
class Spar {
 public:
  Spar(const WingSkeleton& skeleton, int first_bone, int end_bone);
  explicit Spar(std::span<const CarriedPoint> corners);

  CarriedPoint at(float share) const;
  float length() const { return ends_.back(); }
  float share_nearest(Vec3 modelled) const;

 private:
  void add(const CarriedPoint& from, const CarriedPoint& to);
  std::vector<std::array<CarriedPoint, 2>> pieces_;
  std::vector<float> ends_;  // how far along each piece ends
};

// The panels of a membrane, from the body outwards. Each is a Coons patch: it is ruled between two spars, and its
// front edge follows the arm between their roots.
struct Panels {
  struct Side {
    Spar spar;
    float from = 0;   // the share of the spar at which this side starts
    float root = 0;   // and the share of the arm
    int finger = -1;  // of the skeleton; -1 for the body and the arm's own tip
    CarriedPoint at(float share) const { return spar.at(mix(from, 1.F, share)); }
  };
  Spar arm;
  std::vector<Side> sides;

  // `root` runs along the body, from the arm to the trailing edge.
  Panels(const WingSkeleton& skeleton, std::span<const int> fingers, std::span<const CarriedPoint> root);

  int panel_count() const { return count(sides) - 1; }
  // `across` goes outwards over the panel, and `back` from the arm to the trailing edge, each from 0 to 1.
  CarriedPoint on_arm(int panel, float across) const;
  CarriedPoint between_spars(int panel, float across, float back) const;
  CarriedPoint at(int panel, float across, float back) const;
};

}  // namespace pinion::kept
