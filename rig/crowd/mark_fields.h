#pragma once

#include "rig/crowd/regions.h"

namespace pinion {

// The four fields of a `DyeMap`, which are solid in space and so cross the seams of the UVs. Each runs from 0 to 1.
// On skin the first two are freckles and the lines of age, and on an iris the first is its fibres and rim.
enum MarkField { kPatchField, kOtherPatchField, kSpotField, kStripeField };
inline constexpr int kFreckleField = 0, kLineField = 1, kFibreField = 0;

class MarkFields {
 public:
  MarkFields(const Survey& survey, const FoundRegions& found, const Body& body);
  Vec4 at(const Facet& facet, Vec3 shares, RegionRole role) const;

 private:
  float freckles(Vec3 place) const;
  float age_lines(Vec3 place) const;
  float iris_fibres(Vec3 place) const;

  float girth_;  // about the thickness of the trunk, which sizes an animal's marks
  bool is_upright_;
  Vec3 nose_{0};
  float face_width_ = 0;
  Box iris_;  // the left one
};

}  // namespace pinion
