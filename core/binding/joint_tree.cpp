#include "core/binding/joint_tree.h"

namespace pinion {

JointTree::JointTree(std::span<const Bone> bones, std::span<const int> parents)
    : parents_(parents.begin(), parents.end()),
      depths_(parents.size(), 0),
      pivots_(parents.size()),
      lengths_(parents.size(), 0) {
  for (int j = 0; j < count(parents); ++j) {
    for (int above = parents[j]; above >= 0; above = parents[above]) ++depths_[j];
  }
  for (const Bone& bone : bones) {
    if (!pivots_[bone.joint]) pivots_[bone.joint] = bone.start;
    lengths_[bone.joint] = std::max(lengths_[bone.joint], distance(bone.start, bone.end));
  }
}

int JointTree::common_ancestor(int a, int b) const {
  while (a != b && a >= 0 && b >= 0) {
    int& deeper = depths_[a] > depths_[b] ? a : b;
    deeper = parents_[deeper];
  }
  return std::min(a, b);
}

float JointTree::lever(Vec3 place, int a, int b) const {
  const int ancestor = common_ancestor(a, b);
  float longest = 0;
  for (int joint : {a, b}) {
    for (; joint != ancestor; joint = parents_[joint])
      longest = std::max(longest, distance(place, pivots_[joint].value_or(place)));
  }
  return longest;
}

int JointTree::limb_top(int joint, int ancestor, float length) const {
  int top = joint;
  int above = joint;
  for (; above != ancestor && above >= 0; above = parents_[above]) {
    if (lengths_[above] >= length) top = above;
  }
  return above == ancestor ? top : joint;
}

}  // namespace pinion
