#pragma once

#include "rig/common/anatomy/stance.h"

// Placing one part's guides, in the creature's own axes.
namespace pinion {

// For each point, its distance from the first along the line through them all, as a share of the whole.
std::vector<float> shares_along(std::span<const Vec3> points);

// Guides at about `shares` of the way, drawn to the bends nearby.
std::vector<Vec3> guides_along(const Path& way, std::vector<float> shares);

// The arm of a modelled, feathered wing, behind its leading edge. `typical` gives the joints' shares of the span.
// Empty if there is no wing beyond `body_half_width`.
std::vector<Vec3> wing_arm(const Stance& stance, int tip_voxel, float body_half_width, std::span<const Vec3> typical);

// The ways from the base to the tip of the fingers or toes that the mesh has beyond `wrist`, longest first.
std::vector<Path> find_digits(const Stance& stance, Vec3 wrist, Vec3 end);

// The middle of a small, separate, round piece near `place` on that side, such as an eyeball.
std::optional<Vec3> find_ball(const Stance& stance, Vec3 place, float within);

}  // namespace pinion
