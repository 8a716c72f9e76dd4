#pragma once

#include "core/animation/path.h"
#include "rig/common/anatomy/part.h"

// Spacing and naming the guides of one part.
namespace pinion {

// For each point, its distance from the first along the line through them all, as a share of the whole.
std::vector<float> shares_along(std::span<const Vec3> points);

// Guides at about `shares` of the way, drawn to the bends nearby.
std::vector<Vec3> guides_along(const Path& way, std::vector<float> shares);

// How many bones follow a way smoothly: more for its length, in `size`s, and for its bends, but none shorter than
// `shortest`. At least 1.
int bones_for(const Path& way, float size, float shortest);

// A spine ends with the chest, and a neck with the head: bones whose guides and names stay, however many lead to them.
inline int fixed_end_bones(PartKind kind) { return kind == PartKind::spine || kind == PartKind::neck ? 1 : 0; }

// The labels of a part for another number of guides. Its first and last keep their names, as does a chest or a head,
// and further ones are numbered on.
std::vector<std::string> labels_for(const Part& part, int guides);

}  // namespace pinion
