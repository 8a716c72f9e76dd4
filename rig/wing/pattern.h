#pragma once

#include "core/image.h"
#include "rig/wing/wing.h"
#include "rig/wing/wing_anatomy.h"

// The modelled wing's markings, as each row of feathers covers them.
namespace pinion {

// For each group's name, a picture from its first feather on the left to its last on the right, and from the quills at
// the top to the tips: the upper side, and beneath that the lower.
using PatternImages = std::map<std::string, Image>;

// From the spread wing, or where the mesh has none, from the flank that the folded feathers will cover.
PatternImages take_pattern(const WingAnatomy& anatomy, const std::vector<MeshItem>& meshes, const Settings& settings);

class WingPattern {
 public:
  explicit WingPattern(const PatternImages& images);

  bool has(const std::string& group) const { return rows_.contains(group); }
  // In sRGB. `place` is the share of the way along the row, and of the way from quill to tip.
  Vec3 at(const std::string& group, bool underside, Vec2 place) const;
  // Whether the row's two sides are plainly different.
  bool differs_beneath(const std::string& group) const;
  // The mean of each region, as the `wing.colour` settings that go with it.
  SettingValues colours() const;

 private:
  std::map<std::string, Pixels> rows_;
};

}  // namespace pinion
