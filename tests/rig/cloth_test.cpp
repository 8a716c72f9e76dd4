#include <tbb/global_control.h>

#include "core/mesh/surface_query.h"
#include "rig/coat/coat_edits.h"
#include "rig/common/terrain/terrain.h"
#include "rig/framework/authoring/document_edits.h"
#include "rig/gait/gait_edits.h"
#include "rig/stage/stage_edits.h"
#include "tests/io/same_motion.h"
#include "tests/support/cloth_measures.h"
#include "tests/support/coat_measures.h"
#include "tests/support/walk_measures.h"

namespace {

Mesh level_sheet(float width, float height) {
  Mesh mesh = sheet(24, width);
  transform_mesh(mesh, to_matrix({{0, height, width / 2}, angleAxis(-kPi / 2, kX)}));
  return mesh;
}

const Snapshot& curtain() {
  static const Snapshot made =
      cloth_among(sheet(20, 1), {}, {{"cloth.wind", Numbers{0.5, 0, 2.5}}, {"cloth.seconds", 2.0}});
  return made;
}

const std::vector<std::vector<Vec3>>& frames_in(const Snapshot& snapshot) {
  return snapshot.scene->products.all<SimulatedCloth>().at(0)->frames;
}

}  // namespace

TEST_CASE("A curtain hangs from its top, moves in the wind, and stretches under 3%", "[cloth]") {
  const std::vector<Vec3>& rest = curtain().document.setup.meshes[0].mesh->positions;
  Box hem;
  for (const std::vector<Vec3>& frame : frames_in(curtain())) {
    REQUIRE(distance(frame.back(), rest.back()) < 1e-5F);
    hem.add(frame[10]);
  }
  CHECK(hem.centre().z > 0.1F);
  CHECK(hem.diagonal() > 0.05F);
  CHECK(largest_stretch(curtain()) < 0.03F);
}

TEST_CASE("Cloth stays out of what it falls on", "[cloth]") {
  const std::string collide = GENERATE("meshes", "stand_ins");
  Dice dice(GENERATE(1, 2, 3));
  const Vec3 half{dice.between(0.1F, 0.3F), 0.4F, dice.between(0.1F, 0.3F)},
      middle = Vec3(1, 0, 1) * dice.vector(0.05F);
  const Snapshot draped = cloth_among(
      level_sheet(1.2F, dice.between(0.5F, 0.9F)), {box_mesh(middle - half, middle + half)},
      {{"cloth.settle", 0.0}, {"cloth.seconds", 1.5}, {"cloth.collide", collide}, {"cloth.wind", Numbers{0.5, 0, 0}}});
  CAPTURE(collide, half.x, half.z);
  int inside = 0;
  for (const std::vector<Vec3>& frame : frames_in(draped)) {
    for (const Triangle& triangle : draped.scene->products.all<SimulatedCloth>()[0]->triangles) {
      for (const Vec3 shares : {kX, kY, kZ, Vec3(1.F / 3)})
        inside += all(lessThan(abs(frame[triangle[0]] * shares.x + frame[triangle[1]] * shares.y +
                                   frame[triangle[2]] * shares.z - middle),
                               half))
                      ? 1
                      : 0;
    }
  }
  CHECK(inside == 0);
  const Box end = bounds_of(frames_in(draped).back());
  CHECK(end.high.y == Approx(0.43).margin(0.03));
  CHECK(end.low.y < 0.15F);
  CHECK(largest_stretch(draped) < 0.03F);
}

TEST_CASE("A creature that moves pushes cloth aside", "[cloth]") {
  Mesh hanging = sheet(20, 2);
  const Vec3 aside = Dice(GENERATE(1, 2, 8)).vector(0.05F);
  transform_mesh(hanging, to_matrix({Vec3(-0.7F, 1.6F, 0) + aside, angleAxis(kPi / 2, kY)}));
  const Snapshot pushed = cloth_among(hanging, {}, {}).edited([](Document& document, const Scene&) {
    add_prop(document, sausage().document, Vec3(0));
    first<Cloth>(document).clip = "bend";
  });
  const std::vector<std::vector<Vec3>>& frames = frames_in(pushed);
  CHECK(largest_gap(frames.front(), frames.back()) > 0.4F);
  CHECK(largest_stretch(pushed) < 0.03F);
  for (int frame = 0; frame < count(frames); frame += 3) {
    const SurfaceQuery body(surface_of(sausage(), {"bend", -1, static_cast<float>(frame) / 30}));
    for (const Vec3 at : frames[frame]) {
      const SurfaceHit hit = body.nearest(at).value_or(SurfaceHit());
      REQUIRE(
          (hit.distance > 0.2F ||
           dot(at - hit.position, area_normal(body.mesh().positions, body.mesh().triangles[hit.point.triangle])) > 0));
    }
  }
}

TEST_CASE("Painted pins hold, and stiffness counts", "[cloth]") {
  const auto lowest = [](double bend) {
    const Snapshot held = cloth_among(level_sheet(0.4F, 0), {}, {{"cloth.bend", bend}, {"cloth.seconds", 0.1}})
                              .edited([](Document& document, const Scene&) {
                                first<Cloth>(document).pins.edit().push_back({.radius = 0.15F});
                              });
    constexpr int kMiddle = 12 * 24 + 12;
    CHECK(distance(frames_in(held).back()[kMiddle], held.document.setup.meshes[0].mesh->positions[kMiddle]) < 1e-5F);
    return bounds_of(frames_in(held).back()).low.y;
  };
  CHECK(lowest(0) < lowest(1) - 0.03F);
}

TEST_CASE("Cloth is the same on every run, and is not simulated again for nothing", "[cloth]") {
  const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
  CHECK(frames_in({curtain().document}) == frames_in(curtain()));
  const Snapshot lit =
      curtain().edited([](Document& document, const Scene& scene) { add_to_stage(document, scene, StageLight()); });
  CHECK(lit.scene->products.all<SimulatedCloth>()[0] == curtain().scene->products.all<SimulatedCloth>()[0]);
}

TEST_CASE("Cloth exports as blendshapes within the error that is asked for", "[cloth]") {
  const auto within = [](double error) {
    return curtain().edited(
        [&](Document& document, const Scene&) { first<Cloth>(document).settings["cloth.error"] = error; });
  };
  const Snapshot exact = within(0), rough = within(0.02);
  CHECK(count(rough.scene->meshes[0].morphs) < count(exact.scene->meshes[0].morphs) / 2);
  for (int frame = 0; frame < count(frames_in(exact)); ++frame)
    REQUIRE(largest_gap(frames_in(exact)[frame], frames_in(rough)[frame]) <= 0.02F);
  for (const char* name : {"out.glb", "out.fbx"}) check_same_motion(rough, round_trip(rough, name));
}

TEST_CASE("A coat rides on cloth", "[cloth]") {
  const Snapshot coated = curtain().edited(
      [](Document& document, const Scene&) { add_coat(document, {"mesh"}, {}, {{"coat.count", 40.0}}); });
  const Cursor later{"cloth", -1, 1.5F};
  const SurfaceQuery cloth(surface_of(coated, later));
  const std::vector<Placement> first = placed(coated, {"cloth"}), then = placed(coated, later);
  float moved = 0;
  for (int f = 0; f < count(then); ++f) {
    REQUIRE(cloth.nearest(then[f].position, 0.002F));
    moved = std::max(moved, distance(first[f].position, then[f].position));
  }
  CHECK(moved > 0.02F);
}

TEST_CASE("A spider keeps its feet on cloth that moves", "[cloth]") {
  Notes notes;
  const Snapshot climber = spider().edited([&](Document& document, const Scene& scene) {
    const Id gait = add_walk(document, scene, "", notes);
    const Snapshot hanging = cloth_among(sheet(20, 1), {}, {{"cloth.wind", Numbers{0, 0, 0.7}}, {"cloth.gusts", 1.0}});
    add_model(document, hanging.document);
    set_terrain(document, gait, {document.setup.meshes.back().id});
    document.setup.features.edit<Walking>(gait).route = {{frames_in(hanging)[0][110] + 0.01F * kZ},
                                                         {frames_in(hanging)[0][310] + 0.01F * kZ}};
  });
  const SimulatedCloth& cloth = *climber.scene->products.all<SimulatedCloth>().at(0);
  REQUIRE(largest_gap(cloth.frames[0], cloth.frames[45]) > 0.03F);
  for (const int frame : {0, 15, 30, 45}) {
    const SurfaceQuery surface({cloth.frames[frame], cloth.triangles});
    const Pose pose = pose_of(climber, {"walk", -1, static_cast<float>(frame) / 30});
    int down = 0;
    for (int n = 0; n < count(pose.world); ++n) {
      const Node& node = climber.scene->nodes[n];
      down += node.kind == NodeKind::joint && node.name.contains("_tip_") &&
                      surface.nearest(origin_of(pose.world[n]), 0.003F)
                  ? 1
                  : 0;
    }
    CAPTURE(frame);
    CHECK(down >= 4);
  }
}
