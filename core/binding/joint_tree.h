#pragma once

#include <optional>

#include "core/binding/binder.h"

namespace pinion {

// How far apart two joints are in the skeleton, as the skin between them feels it.
class JointTree {
 public:
  JointTree(std::span<const Bone> bones, std::span<const int> parents);

  int depth(int joint) const { return depths_[joint]; }
  int parent(int joint) const { return parents_[joint]; }
  // Two joints that hang from the same one, as the thighs do.
  bool are_siblings(int a, int b) const { return a != b && parents_[a] >= 0 && parents_[a] == parents_[b]; }
  // -1 if they have none.
  int common_ancestor(int a, int b) const;
  // From `place` to the farthest pivot that turns one of them and not the other. Skin that passes from one to the other
  // there is stretched by about this length for each radian.
  float lever(Vec3 place, int a, int b) const;
  // The highest joint between `ancestor` and `joint` with a bone of at least `length`: a foot's thigh. Otherwise
  // `joint`.
  int limb_top(int joint, int ancestor, float length) const;

 private:
  std::vector<int> parents_;
  std::vector<int> depths_;
  std::vector<std::optional<Vec3>> pivots_;  // none for a joint with no bone
  std::vector<float> lengths_;
};

}  // namespace pinion
