#pragma once

#include "core/animation/path.h"
#include "rig/common/anatomy/shape/limb_layout.h"

namespace pinion::fitting {

// The line through the middle of tail, trunk and head. A share is of its length, from the tail's end.
struct BodyAxis {
  std::array<int, 2> ends{};  // the patches at the tail's end and the head's
  float apart = 0;            // between them, along the surface
  Path line;
  std::vector<float> radii;        // at even shares: the skin's mean distance from the line
  std::vector<float> thicknesses;  // at even shares: the mean shape diameter, which is slight on a fan of feathers
  PatchField shares;               // a limb's patches have the share at which it grows
  float misfit =
      0;  // sizes: the mean distance from the skin that is on no limb to the line, and a little for its bending

  float length() const { return line.length(); }
  Vec3 at(float share) const { return line.at_share(share); }
  float radius(float share) const;
  float thickness(float share) const;
  // The deepest narrowing beyond `from` that a bulge follows, as a neck is followed by a head.
  struct Nape {
    float share;
    float depth;  // 0 for none, and 0.5 where it is half as thick as the bulge
  };
  Nape nape_beyond(float from) const;
  float share_of(const Limb& limb) const;
  float share_of(const LimbSet& set) const {
    return set.mean([&](const Limb& limb) { return share_of(limb); });
  }
  BodyAxis reversed() const;
};

// The few axes that best serve what the layout's limbs leave, each both ways round. Marks of the neck and the tail
// fix their ends.
std::vector<BodyAxis> find_axes(const BodySurface& body, const LimbLayout& layout, std::span<const LimbMark> marks);

}  // namespace pinion::fitting
