#include "core/mesh/surface_query.h"
#include "rig/framework/authoring/pose_edits.h"
#include "rig/framework/authoring/rigging_edits.h"
#include "tests/support/testing.h"

namespace {

using enum ConstraintKind;

// The sausage, with free nodes "a", "b", "c" and "x" beside it.
Snapshot stage() {
  return sausage().edited([](Document& document, const Scene&) {
    for (const auto& [id, place] :
         {std::pair{"a", Vec3(2, 0, 0)}, {"b", {4, 2, 0}}, {"c", {6, 0, 0}}, {"x", {1, 2.5F, 0}}})
      document.setup.nodes.edit().push_back({id, id, "", NodeKind::control, {place}});
  });
}

Id constrain(Snapshot& snapshot, ConstraintKind kind, const std::vector<Id>& items, bool keep_offset = false) {
  Id id;
  snapshot.apply([&](Document& document, const Scene& scene) {
    id = add_constraint(document, scene, pose_of(snapshot), kind, items, keep_offset);
  });
  return id;
}

Id add_ik(Snapshot& snapshot, const Id& last) {
  Id control;
  snapshot.apply(
      [&](Document& document, const Scene& scene) { control = add_ik_chain(document, scene, {"j0", last}); });
  return control;
}

void move_by(Snapshot& snapshot, const Id& node, Vec3 offset) {
  set(snapshot, {{{node, "tx"}, offset.x}, {{node, "ty"}, offset.y}, {{node, "tz"}, offset.z}});
}

Snapshot leg(const std::vector<Vec3>& joints) {
  Document document;
  add_chain(document, joints);
  return {document};
}

}  // namespace

TEST_CASE("Targets are weighted, and influence fades a constraint", "[core]") {
  Snapshot scene = stage();
  const Id id = constrain(scene, point, {"a", "c", "x"});
  set(scene, {{{id, "weight_1"}, 1.F / 3}});
  CHECK(distance(place_of(scene, "x"), {5, 0, 0}) < 1e-5F);
  set(scene, {{{id, "influence"}, 0.5F}});
  CHECK(distance(place_of(scene, "x"), {3, 1.25F, 0}) < 1e-5F);
}

TEST_CASE("A kept offset leaves the node where it is", "[core]") {
  const ConstraintKind kind = GENERATE(point, orient, parent, ConstraintKind::scale, aim, stretch_to);
  Snapshot scene = stage();
  set(scene, {{{"a", "ry"}, 40}, {{"a", "sx"}, 2}, {{"a", "sy"}, 2}, {{"a", "sz"}, 2}, {{"j2", "rx"}, 25}});
  const std::vector<Vec3> before = surface_of(scene).positions;
  constrain(scene, kind, {"a", "j2"}, true);
  CHECK(largest_gap(before, surface_of(scene).positions) < 1e-3F);
  set(scene, {{{"a", "tz"}, 1}, {{"a", "rz"}, 30}, {{"a", "sx"}, 3}});
  CHECK(largest_gap(before, surface_of(scene).positions) > 0.05F);
}

TEST_CASE("Aim points, and stretch-to also reaches", "[core]") {
  Snapshot scene = stage();
  constrain(scene, stretch_to, {"b", "a"});
  move_by(scene, "b", {2, 2, 0});
  CHECK(distance(transform_point(world_of(scene, "a"), kZ * std::sqrt(8.F)), place_of(scene, "b")) < 1e-4F);
  constrain(scene, aim, {"c", "x"});
  CHECK(angle_between(Vec3(world_of(scene, "x")[2]), place_of(scene, "c") - place_of(scene, "x")) < 1e-3F);
}

TEST_CASE("A pole vector rolls a limb towards its target", "[core]") {
  Snapshot scene = stage();
  constrain(scene, pole_vector, {"a", "j0"});
  CHECK(distance(place_of(scene, "j1"), {0.05F, 1, 0}) < 1e-4F);
  CHECK(distance(place_of(scene, "j2"), {0, 2, 0}) < 1e-4F);
}

TEST_CASE("Surface constraints follow the deformed skin", "[core]") {
  const ConstraintKind kind = GENERATE(geometry, pin);
  Snapshot scene = stage();
  constrain(scene, kind, {"mesh", "x"});
  const Cursor bent{"bend", -1, 1};
  CHECK(SurfaceQuery(surface_of(scene, bent)).nearest(place_of(scene, "x", bent))->distance < 1e-4F);
  CHECK(distance(place_of(scene, "x", bent), place_of(scene, "x")) > 0.5F);
}

TEST_CASE("A normal constraint stands a node up on the skin", "[core]") {
  Snapshot scene = stage();
  constrain(scene, normal, {"mesh", "x"});
  CHECK(world_of(scene, "x")[1].x > 0.95F);
}

TEST_CASE("A motion path runs through its points", "[core]") {
  Snapshot scene = stage();
  const Id id = constrain(scene, motion_path, {"a", "b", "c", "x"});
  for (const auto& [progress, node] : {std::pair{0.F, "a"}, {0.5F, "b"}, {1.F, "c"}}) {
    set(scene, {{{id, "progress"}, progress}});
    CHECK(distance(place_of(scene, "x"), place_of(scene, node)) < 1e-2F);
  }
}

TEST_CASE("A driven key and the animator's value add up", "[core]") {
  Snapshot scene = stage();
  scene.apply(
      [](Document& document, const Scene& built) { set_driven_key(document, built, {"a", "rz"}, {"x", "tx"}, 90, 2); });
  set(scene, {{{"a", "rz"}, 90}, {{"x", "tx"}, 0.5F}});
  CHECK(place_of(scene, "x").x == Approx(3.5));
}

TEST_CASE("Limits and locks hold", "[core]") {
  Snapshot scene = stage();
  scene.apply([](Document& document, const Scene&) {
    document.setup.limits = {{{"x", "tx"}, {false, -1, 1}}, {{"x", "ty"}, {true}}};
  });
  move_by(scene, "x", {5, 5, 5});
  CHECK(place_of(scene, "x") == Vec3(2, 2.5F, 5));
}

TEST_CASE("A cycle is refused by name, and changes nothing", "[core]") {
  Snapshot scene = stage();
  constrain(scene, point, {"j3", "x"});
  const Document before = scene.document;
  CHECK_THROWS_WITH(constrain(scene, point, {"x", "j1"}), Contains("j1") && Contains("x") && Contains("cycle"));
  CHECK(scene.document == before);
}

TEST_CASE("IK reaches any target within range, and keeps the bones' lengths", "[core]") {
  const std::vector<Vec3> joints =
      GENERATE(std::vector<Vec3>{{0, 2, 0}, {0, 1, 0.5F}, {0, 0, 0}},
               std::vector<Vec3>{{0, 2, 0}, {0, 1.4F, 0.4F}, {0, 0.6F, -0.3F}, {0, 0, 0}},
               std::vector<Vec3>{{0, 2, 0}, {0, 1.8F, 0.6F}, {0, 1.2F, 0.9F}, {0, 0.5F, 0.7F}, {0, 0, 0}});
  Snapshot limb = leg(joints);
  const Id last = fmt::format("j{}", count(joints) - 1), control = add_ik(limb, last);
  CHECK(distance(place_of(limb, "j1"), joints[1]) < 1e-3F);
  Dice dice(3);
  for (int trial = 0; trial < 50; ++trial) {
    const Vec3 target = joints[0] + normalize(dice.vector(1)) * dice.between(0.9F, 2);
    move_by(limb, control, target);
    REQUIRE(distance(place_of(limb, last), target) < 2e-3F);
    REQUIRE(distance(place_of(limb, "j1"), place_of(limb, "j2")) == Approx(distance(joints[1], joints[2])));
  }
}

TEST_CASE("A knee neither flips nor pops as the leg straightens", "[core]") {
  Snapshot limb = leg({{0, 2, 0}, {0, 1, 0.3F}, {0, 0, 0}});
  const Id control = add_ik(limb, "j2");
  Mat4 last = world_of(limb, "j1");
  for (int step = 1; step < 300; ++step) {
    move_by(limb, control, {0, -0.001F * static_cast<float>(step), 0});
    const Mat4 knee = world_of(limb, "j1");
    REQUIRE(knee[3].z >= 0);
    REQUIRE(distance(knee[3], last[3]) < 0.006F);
    REQUIRE(angle_between(rotation_of(knee), rotation_of(std::exchange(last, knee))) < 0.01F);
  }
}

TEST_CASE("Spline IK keeps the rest pose, and bends through its controls", "[core]") {
  Snapshot chain = sausage();
  const std::vector<Vec3> rest = surface_of(chain).positions;
  Id control;
  chain.apply([&](Document& document, const Scene& scene) { control = add_spline_ik(document, scene, {"j0", "j3"}); });
  CHECK(largest_gap(rest, surface_of(chain).positions) < 1e-3F);
  set(chain, {{{chain.document.setup.constraints[0].id, "stretch"}, 1}});
  move_by(chain, control, {1.5F, -0.5F, 0});
  CHECK(distance(place_of(chain, "j3"), place_of(chain, control)) < 0.01F);
}

TEST_CASE("Switching between IK and FK leaves the limb where it is", "[edits]") {
  Snapshot limb = sausage();
  const Id control = add_ik(limb, "j2"), id = limb.scene->limbs[0].id;
  Dice dice(4);
  for (int trial = 0; trial < 20; ++trial) {
    const bool in_ik = trial % 2 == 0;
    if (in_ik)
      move_by(limb, control, dice.vector(0.5F) - kY * 0.7F);
    else
      set(limb, {{{"j0", "rz"}, dice.between(-60, 60)}, {{"j2", "ry"}, dice.between(-60, 60)}});
    const std::vector<Vec3> before = surface_of(limb).positions;
    limb.apply([&](Document& document, const Scene& scene) { match_limb(document, scene, {}, id, !in_ik); });
    REQUIRE(pose_of(limb).channels[limb.scene->limbs[0].blend_channel] == (in_ik ? 0 : 1));
    REQUIRE(largest_gap(before, surface_of(limb).positions) < 2e-3F);
  }
}

TEST_CASE("Matching over a range keeps every frame", "[edits]") {
  Snapshot limb = sausage();
  limb.apply([](Document& document, const Scene&) {
    document.clips[0].curves =
        Curves{{{"j0", "rz"}, Curve({{0, 0}, {1, 80}})}, {{"j1", "rx"}, Curve({{0, -20}, {1, -90}})}};
  });
  add_ik(limb, "j2");
  const Snapshot matched = limb.edited([](Document& document, const Scene& scene) {
    match_limb_over(document, scene, {"bend"}, scene.limbs[0].id, true, 0.2F, 0.8F);
  });
  for (const float seconds : frame_times(1, 30)) {
    const Cursor at{"bend", -1, seconds};
    REQUIRE(largest_gap(surface_of(limb, at).positions, surface_of(matched, at).positions) < 2e-3F);
    REQUIRE(pose_of(matched, at).channels[matched.scene->limbs[0].blend_channel] ==
            Approx(seconds > 0.19F && seconds < 0.81F ? 1 : 0).margin(1e-3));
  }
}
