#include "tests/support/testing.h"

TEST_CASE("Euler angles give their rotation back in every order", "[core]") {
  Dice dice(1);
  for (int trial = 0; trial < 600; ++trial) {
    const auto order = static_cast<RotationOrder>(trial % kRotationOrders);
    const Quat rotation = dice.rotation();
    REQUIRE(angle_between(from_euler(to_euler(rotation, order), order), rotation) < 1e-3F);
  }
  const Vec3 wound(0.2F, 7, -0.3F);
  CHECK(distance(to_euler(from_euler(wound, RotationOrder::xyz), RotationOrder::xyz, wound), wound) < 1e-4F);
}

TEST_CASE("Each kind of key reaches the next in its own way", "[core]") {
  const auto quarter_way = [](Key first) { return Curve({first, {1, 8, Interpolation::bezier}}).at(0.25F); };
  CHECK(quarter_way({0, 0, Interpolation::stepped}) == 0);
  CHECK(quarter_way({0, 0, Interpolation::linear}) == Approx(2));
  CHECK(quarter_way({0, 0}) == Approx(1.25));
  CHECK(quarter_way({0, 0, Interpolation::bezier, 0, 16}) == Approx(3.5));
}

TEST_CASE("Smooth keys never overshoot", "[core]") {
  Dice dice(2);
  std::vector<Key> keys(40);
  for (float time = 0; Key & key : keys) key = {time += dice.between(0.01F, 1), dice.between(-5, 5)};
  const Curve curve(keys);
  for (int k = 1; k < count(keys); ++k) {
    const float value = curve.at(dice.between(keys[k - 1].time, keys[k].time));
    REQUIRE(value >= std::min(keys[k - 1].value, keys[k].value) - 1e-4F);
    REQUIRE(value <= std::max(keys[k - 1].value, keys[k].value) + 1e-4F);
  }
}

TEST_CASE("Thinning keeps few keys, and stays within its tolerance", "[core]") {
  std::vector<Sample> samples(200);
  for (float time = 0; Sample & sample : samples) sample = {time += 0.02F, std::sin(2 * time)};
  const Curve curve = thinned(samples, 0.02F);
  CHECK(count(curve.keys()) < 25);
  for (const auto& [time, value] : samples) REQUIRE(std::abs(curve.at(time) - value) <= 0.02F);
}
