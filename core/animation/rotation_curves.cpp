#include "core/animation/rotation_curves.h"

namespace pinion {
namespace {

constexpr float kToleranceRadians = 2e-5F;
constexpr float kShortestSpanSeconds = 4 * kSameTime;

class Fitter {
 public:
  Fitter(std::span<const float> times, const RotationSampler& sample, RotationOrder order)
      : times_(times), sample_(sample), order_(order), angles_(to_euler(sample(0, 0), order)) {
    add_key(times[0], Vec3(0));
    for (int span = 0; span + 1 < count(times); ++span) fit(span, 0, 1);
  }

  std::array<Curve, 3> curves() { return {Curve(keys_[0]), Curve(keys_[1]), Curve(keys_[2])}; }

 private:
  void add_key(float time, Vec3 slope_in) {
    for (int axis = 0; axis < 3; ++axis) {
      keys_[axis].push_back({time, degrees(angles_[axis]), Interpolation::bezier, degrees(slope_in[axis])});
    }
  }

  // Passes a cubic through the rotations at each third of the range, and halves the range while it misses.
  void fit(int span, float from, float to) {
    const auto at = [&](float share) { return sample_(span, mix(from, to, share)); };
    const Vec3 a = angles_, b = to_euler(at(1.F / 3), order_, a), c = to_euler(at(2.F / 3), order_, b);
    const Vec3 d = to_euler(at(1), order_, c);
    const Vec3 out = 9.F * (b - a) - 4.5F * (c - a) + (d - a), in = 9.F * (d - c) - 4.5F * (d - b) + (d - a);
    const float seconds = (to - from) * (times_[span + 1] - times_[span]);
    const auto misses = [&](float u) {
      const Vec3 cubic = a + (d - a) * (u * u * (3 - 2 * u)) + u * (1 - u) * ((1 - u) * out - u * in);
      return angle_between(from_euler(cubic, order_), at(u)) > kToleranceRadians;
    };
    if (seconds > 2 * kShortestSpanSeconds && (misses(0.13F) || misses(0.5F) || misses(0.87F))) {
      fit(span, from, (from + to) / 2);
      fit(span, (from + to) / 2, to);
      return;
    }
    const float per_second = 1 / std::max(seconds, kSameTime);
    for (int axis = 0; axis < 3; ++axis) keys_[axis].back().slope_out = degrees(out[axis] * per_second);
    angles_ = d;
    add_key(to == 1 ? times_[span + 1] : mix(times_[span], times_[span + 1], to), in * per_second);
  }

  std::span<const float> times_;
  const RotationSampler& sample_;
  RotationOrder order_;
  Vec3 angles_;
  std::array<std::vector<Key>, 3> keys_;
};

float largest_detour(std::span<const std::vector<Quat>> runs, RotationOrder order) {
  float largest = 0;
  for (const std::vector<Quat>& run : runs) {
    Vec3 before(0);
    for (int i = 0; i < count(run); ++i) {
      const Vec3 after = to_euler(run[i], order, before);
      if (i > 0) {
        const Quat shortest = slerp(run[i - 1], run[i], 0.5F);
        largest = std::max(largest, angle_between(from_euler((before + after) / 2.F, order), shortest));
      }
      before = after;
    }
  }
  return largest;
}

}  // namespace

std::array<Curve, 3> fit_euler_curves(std::span<const float> times, const RotationSampler& sample,
                                      RotationOrder order) {
  return Fitter(times, sample, order).curves();
}

RotationOrder steadiest_order(std::span<const std::vector<Quat>> runs) {
  if (largest_detour(runs, RotationOrder::xyz) < radians(2.F)) return RotationOrder::xyz;
  return static_cast<RotationOrder>(
      best_index(kRotationOrders, [&](int order) { return -largest_detour(runs, static_cast<RotationOrder>(order)); }));
}

}  // namespace pinion
