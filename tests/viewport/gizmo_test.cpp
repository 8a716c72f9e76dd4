#include "viewport/gizmo.h"

#include "tests/support/testing.h"

TEST_CASE("The ray through a point's pixel passes through the point", "[viewport]") {
  Camera camera;
  camera.look_from(GENERATE("perspective", "top", "side"));
  Dice dice(7);
  for (int trial = 0; trial < 50; ++trial) {
    const Vec3 point = dice.vector(1);
    const Ray ray = camera.ray_through(camera.to_screen(point));
    REQUIRE(length(flattened(point - ray.origin, ray.direction)) < 1e-4F);
  }
}

TEST_CASE("Gizmo handles follow the cursor, and snap", "[viewport]") {
  const Camera camera;
  const Gizmo move{Gizmo::Tool::move}, turn{Gizmo::Tool::rotate};
  const Vec2 from = camera.to_screen(kX * 0.2F);
  REQUIRE(move.handle_at(camera, from) == 0);
  CHECK(distance(move.drag(camera, 0, from, camera.to_screen(kX * 0.73F), false).translation, kX * 0.53F) < 1e-4F);
  CHECK(distance(move.drag(camera, 0, from, camera.to_screen(kX * 0.73F), true).translation, kX * 0.5F) < 1e-4F);
  const Vec2 to = camera.to_screen(angleAxis(radians(41.F), kY) * kX);
  CHECK(degrees(twist_about(turn.drag(camera, 1, from, to, false).rotation, kY)) == Approx(41).margin(0.01));
  CHECK(degrees(twist_about(turn.drag(camera, 1, from, to, true).rotation, kY)) == Approx(45).margin(0.01));
}
