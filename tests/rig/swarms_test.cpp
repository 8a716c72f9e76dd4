#include <tbb/global_control.h>

#include <numeric>

#include "rig/common/instances/instance_set.h"
#include "rig/common/terrain/terrain.h"
#include "rig/framework/authoring/document_edits.h"
#include "rig/gait/gait_edits.h"
#include "rig/gait/gait_feature.h"
#include "rig/swarm/swarm_edits.h"
#include "tests/support/testing.h"
#include "tests/support/walk_measures.h"

namespace {

Snapshot swarming(const Snapshot& creature, const SettingValues& settings, const std::vector<Mesh>& terrain = {},
                  const std::vector<Zone>& zones = {}, const std::vector<Waypoint>& route = {}) {
  return creature.edited([&](Document& document, const Scene& scene) {
    Notes notes;
    const Id swarm = add_swarm(document, scene, "", settings, notes);
    for (const Mesh& mesh : terrain) add_terrain(document, swarm, document_of(mesh), "terrain");
    document.setup.features.edit<Population>(swarm).zones = zones;
    document.setup.features.edit<Population>(swarm).route = route;
  });
}

std::vector<Vec3> places_at(const Snapshot& swarm, float seconds) {
  const InstanceSet& instances = *swarm.scene->products.all<InstanceSet>().at(0);
  std::vector<Vec3> places(instances.members.size());
  for (int m = 0; m < count(places); ++m) places[m] = member_ball(instances, m, seconds).first;
  return places;
}

// Between any two, over the sum of their widths' halves.
float closest_approach(const Snapshot& swarm) {
  const InstanceSet& instances = *swarm.scene->products.all<InstanceSet>().at(0);
  float closest = kInfinity;
  for (const float seconds : frame_times(instances.motion->seconds(), 10)) {
    const std::vector<Vec3> places = places_at(swarm, seconds);
    for (int a = 0; a < count(places); ++a) {
      for (int b = 0; b < a; ++b)
        closest = std::min(closest, 2 * distance(places[a], places[b]) /
                                        (instances.prototype_of(a).bounds.extent().x *
                                         (instances.members[a].size + instances.members[b].size)));
    }
  }
  return closest;
}

Vec3 mean_of(const std::vector<Vec3>& places) {
  return std::accumulate(places.begin(), places.end(), Vec3(0)) / static_cast<float>(count(places));
}

}  // namespace

TEST_CASE("A swarm is the same on any number of threads, and differs by its seed", "[swarms]") {
  const SettingValues settings{{"swarm.count", 200.0}, {"swarm.seconds", 2.0}};
  const std::vector<Vec3> many = places_at(swarming(spider(), settings), 2);
  const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
  const Snapshot alone = swarming(spider(), settings);
  CHECK(places_at(alone, 2) == many);
  CHECK(places_at(alone.edited([](Document& document, const Scene&) { set_setting(document, "swarm.seed", 2.0); }),
                  2) != many);
}

TEST_CASE("Members crowd to a goal without walking through each other or an obstacle", "[swarms]") {
  const Zone obstacle{Zone::Kind::avoid, {0.03F, 0, 0.6F}, kY, 0.15F};
  const Snapshot swarm =
      swarming(spider(),
               {{"swarm.count", 25.0}, {"swarm.seconds", 25.0}, {"swarm.seed", static_cast<double>(GENERATE(1, 2, 3))}},
               {}, {{Zone::Kind::emit, {0, 0, -0.4F}}, {Zone::Kind::seek, {0, 0, 1.4F}}, obstacle});
  CHECK(closest_approach(swarm) > 0.95F);
  CHECK(mean_of(places_at(swarm, 25)).z > 0.8F);
  for (const float seconds : frame_times(25, 5)) {
    for (const Vec3 place : places_at(swarm, seconds)) REQUIRE(distance(place, obstacle.place) > obstacle.radius);
  }
  const std::vector<Member>& members = swarm.scene->products.all<InstanceSet>()[0]->members;
  CHECK(std::ranges::max(members, {}, &Member::size).size > 1.2F * std::ranges::min(members, {}, &Member::size).size);
}

TEST_CASE("Members flee, follow a path up a wall, and stay on an open sheet", "[swarms]") {
  const SettingValues few{{"swarm.count", 8.0}, {"swarm.seconds", 16.0}};
  const Snapshot fleeing = swarming(spider(), few, {}, {{Zone::Kind::flee, {0, 0, 0.05F}, kY, 0.5F}});
  for (const Vec3 place : places_at(fleeing, 10)) CHECK(length(place) > 0.4F);

  const Snapshot climbing = swarming(spider(), few, {box_mesh({-0.6F, 0, -0.6F}, {0.6F, 1, 0.4F}, true)}, {},
                                     {{{0, 0, -0.2F}}, {{0, 0, 0.4F}}, {{0, 1, 0.4F}}});
  CHECK(mean_of(places_at(climbing, 16)).y > 0.4F);

  const Snapshot roaming = swarming(spider(), few, {rolling_ground(30, 1, 0.01F)});
  for (const Vec3 place : places_at(roaming, 16)) CHECK(std::max(std::abs(place.x), std::abs(place.z)) < 0.47F);
}

TEST_CASE("Members come out of an emitter over time", "[swarms]") {
  const Snapshot swarm = swarming(spider(), {{"swarm.count", 10.0}, {"swarm.emit_seconds", 8.0}}, {},
                                  {{Zone::Kind::emit, Vec3(0), kY, 0.4F}});
  const InstanceSet& instances = *swarm.scene->products.all<InstanceSet>()[0];
  const auto out_at = [&](float seconds) {
    int out = 0;
    for (int m = 0; m < 10; ++m) out += instances.motion->placement(instances, m, seconds).scale.x == 1 ? 1 : 0;
    return out;
  };
  CHECK(out_at(0) == 1);
  CHECK(out_at(4.5F) == 6);
  CHECK(out_at(10) == 10);
}

TEST_CASE("An exported swarm has a clean skeleton for each member, with planted feet", "[swarms]") {
  const TemporaryFolder folder;
  write(swarming(spider(), {{"swarm.count", 4.0}, {"swarm.seconds", 4.0}}, {rolling_ground(60, 1.2F, 0.02F)}),
        folder / "swarm.glb");
  const Snapshot exported = open_file(folder / "swarm.glb");
  CHECK(count(exported.scene->meshes) == 5);
  for (const char* prefix : {"spider_001_", "spider_004_"}) {
    const FeetFigures feet = measure_feet(exported, "swarm", prefix);
    CHECK(feet.slip <= 1e-3F);
    CHECK(feet.planted_gap <= 0.01F);
    CHECK(feet.least_planted_share >= 0.4F);
    CHECK(feet.fewest_down >= 3);
  }
}

TEST_CASE("A member becomes a path, and the others move as they did", "[swarms]") {
  const Snapshot swarm = swarming(spider(), {{"swarm.count", 6.0}, {"swarm.seconds", 5.0}});
  const Snapshot released =
      swarm.edited([](Document& document, const Scene& scene) { release_member(document, scene, "swarm", 3); });
  CHECK(places_at(released, 4) == places_at(swarm, 4));
  CHECK(released.scene->products.all<InstanceSet>()[0]->left_out[2]);
  const Id hips = last<Walking>(released.document).input + "/hips";
  for (const float seconds : {0.F, 2.F, 5.F})
    CHECK(distance(place_of(released, hips, {"swarm", -1, seconds}), places_at(swarm, seconds)[2]) < 0.04F);
  CHECK_THROWS_WITH(
      released.edited([](Document& document, const Scene& scene) { release_member(document, scene, "swarm", 7); }),
      Contains("no member 7"));

  const TemporaryFolder folder;
  write(released, folder / "swarm.pinion");
  CHECK(open_file(folder / "swarm.pinion").document == released.document);
}

TEST_CASE("Feathered hawks flock above the ground, flapping", "[swarms]") {
  const Snapshot flock = swarming(hawk(), {{"swarm.count", 12.0}, {"swarm.seconds", 8.0}});
  CHECK(closest_approach(flock) > 0.95F);
  const std::vector<Vec3> before = places_at(flock, 3), after = places_at(flock, 3.5F);
  for (int m = 0; m < 12; ++m) CHECK((distance(before[m], after[m]) > 1 && after[m].y > 1));
  const InstanceSet& instances = *flock.scene->products.all<InstanceSet>()[0];
  MemberPose first, second;
  pose_member(instances, 0, 1, first);
  pose_member(instances, 0, 1.15F, second);
  const int shoulder = instances.prototype_of(0).node("body/wing_shoulder_L");
  CHECK(angle_between(first.local[shoulder].rotation, second.local[shoulder].rotation) > 0.05F);

  const Snapshot released =
      flock.edited([](Document& document, const Scene& scene) { release_member(document, scene, "swarm", 2); });
  const Id hips = last<Body>(released.document).id + "/hips";
  CHECK(distance(place_of(released, hips, {"swarm", -1, 3}), before[1]) < 0.4F);
}

TEST_CASE("Real spiders, people and a bird of blendshapes swarm", "[swarms][models]") {
  SKIP_WITHOUT_MODELS();
  const std::string model = GENERATE("spider_rigged.glb", "human_rigged.glb", "bird_morphs.glb");
  CAPTURE(model);
  const Snapshot swarm = swarming(open_model("creatures/" + model), {{"swarm.count", 12.0}, {"swarm.seconds", 6.0}},
                                  {*open_model("terrain/hills.obj").document.setup.meshes[0].mesh});
  // A human is modelled with its arms out, and walks with them down.
  CHECK(closest_approach(swarm) > (model == "human_rigged.glb" ? 0.4F : 0.85F));
  const std::vector<Vec3> start = places_at(swarm, 0), end = places_at(swarm, 6);
  float travel = 0;
  for (int m = 0; m < 12; ++m) travel += distance(start[m], end[m]) / 12;
  CHECK(travel > 2);
}
