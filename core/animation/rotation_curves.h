#pragma once

#include <array>

#include "core/animation/curve.h"

namespace pinion {

// The rotation in span `span` (between two neighbouring times), `share` of the way through it.
using RotationSampler = std::function<Quat(int span, float share)>;

// Euler curves, in degrees, that follow the sampled rotation within 2e-5 radians, between the times as well:
// so imported motion is edited like any other, and is not changed by it.
std::array<Curve, 3> fit_euler_curves(std::span<const float> times, const RotationSampler& sample, RotationOrder order);

// The order whose Euler angles stray least from the shortest turn between neighbouring rotations of each run.
// XYZ wins unless it strays visibly.
RotationOrder steadiest_order(std::span<const std::vector<Quat>> runs);

}  // namespace pinion
