#include "io/export/anchor_files.h"
#include "io/project/project_file.h"
#include "rig/coat/coat_edits.h"
#include "rig/examples/examples.h"
#include "rig/framework/authoring/document_edits.h"
#include "rig/framework/check/check.h"
#include "tests/support/coat_measures.h"
#include "tests/support/testing.h"

namespace {

// Evenly all over, but for the marks.
Snapshot coated(const Snapshot& creature, SettingValues settings, const std::vector<Mark>& marks = {}) {
  settings["coat.preset"] = std::string("plain");
  return creature.edited([&](Document& document, const Scene&) {
    Groom& groom = document.setup.features.edit<Groom>(add_coat(document, {}, {}, settings));
    groom.marks = marks;
    groom.settled_marks = count(marks);
  });
}

Vec3 tip_of(const Placement& feather) { return feather.position + feather.rotation * kZ * feather.size.z; }

float turn_between(const Placement& a, const Placement& b) { return degrees(angle_between(a.rotation, b.rotation)); }

// The farthest that any skin is from a shaft, in feather widths.
float widest_bald_patch(const Snapshot& creature, const Cursor& cursor) {
  const std::vector<Placement> feathers = placed(creature, cursor);
  float widest = 0;
  for (const Vec3 point : surface_samples(surface_of(creature, cursor), 1500)) {
    float nearest = kInfinity;
    for (const Placement& feather : feathers)
      nearest = std::min(
          nearest, distance(point, nearest_on_segment(point, feather.position, tip_of(feather))) / feather.size.x);
    widest = std::max(widest, nearest);
  }
  return widest;
}

}  // namespace

TEST_CASE("Anchors ride the skin, keep their size and never flip", "[coats]") {
  const Snapshot creature = coated(sausage(), {{"coat.count", 200.0}, {"coat.orient", GENERATE(0.0, 0.5, 1.0)}});
  const std::vector<Placement> rest = placed(creature);
  REQUIRE(count(rest) == 200);
  std::vector<Placement> last = rest;
  for (const float seconds : frame_times(1, 30)) {
    const std::vector<Placement> now = placed(creature, {"bend", -1, seconds});
    const std::vector<Vec3> sockets = sockets_of(creature, rest, {"bend", -1, seconds});
    for (int f = 0; f < count(now); ++f) {
      REQUIRE(distance(now[f].position, sockets[f]) < 1e-5F);
      REQUIRE(now[f].size.z == Approx(rest[f].size.z));
      REQUIRE(turn_between(now[f], last[f]) < 20);
    }
    last = now;
  }
}

TEST_CASE("A coat turns with a mesh that has no skeleton, read from numbered files", "[coats]") {
  const TemporaryFolder folder;
  const auto turn_at = [](int frame) {
    return angleAxis(radians(30.F) * static_cast<float>(frame), normalize(Vec3(1, 2, 0)));
  };
  for (int frame = 0; frame < 8; ++frame) {
    Mesh mesh = *sausage().document.setup.meshes[0].mesh;
    transform_mesh(mesh, mat4_cast(turn_at(frame)));
    write({document_of(mesh)}, folder / fmt::format("sim_{}.obj", frame + 8));
  }
  const Snapshot creature = coated(open_file(folder / "sim_{}.obj"), {{"coat.count", 60.0}});
  const std::vector<Placement> rest = placed(creature), turned = placed(creature, {"sequence", -1, 7.F / 30});
  for (int f = 0; f < count(rest); ++f) REQUIRE(distance(tip_of(turned[f]), turn_at(7) * tip_of(rest[f])) < 5e-3F);
}

TEST_CASE("Exports hold the coat where the viewport shows it", "[coats]") {
  const auto [way, links, tolerance] =
      GENERATE(table<std::string, double, float>({{"joints", 1, 1e-4F}, {"joints", 3, 1e-4F}, {"weights", 1, 0.01F}}));
  const std::string name = GENERATE("out.glb", "out.fbx");
  CAPTURE(way, links, name);
  const Snapshot creature = coated(sausage(), {{"coat.count", 60.0}, {"coat.export", way}, {"coat.links", links}});
  const TemporaryFolder folder;
  write(creature, folder / name);
  const Snapshot exported = open_file(folder / name);
  CHECK(std::ranges::count(exported.scene->nodes, NodeKind::joint, &Node::kind) ==
        4 + (way == "joints" ? 60 * links : 0));
  CHECK(find_by_name(exported.scene->meshes, "coat")->materials.at(0).alpha == AlphaMode::cut_out);
  const SurfaceQuery coat(exported_coat(exported, kBent));
  for (const Placement& feather : placed(creature, kBent)) {
    REQUIRE(coat.nearest(feather.position)->distance < tolerance * creature.scene->size());
    if (way == "joints") REQUIRE(coat.nearest(tip_of(feather))->distance < 0.03F * feather.size.z);
  }
  CHECK((find_by_name(find_by_name(exported.scene->meshes, "coat")->morphs, "raise") != nullptr) == (way == "weights"));
}

TEST_CASE("Regions, paint, combing, rows and mirroring shape a coat", "[coats]") {
  const auto lowest = [](const Snapshot& creature) {
    return std::ranges::min(placed(creature), {}, [](const Placement& each) { return each.position.y; }).position.y;
  };
  Snapshot regional = sausage();
  perform(regional, "add_coat", {"region=?2"});
  CHECK(lowest(regional) > 1.7F);
  CHECK(lowest(coated(sausage(), {}, {{Mark::Kind::density, Vec3(0), Vec3(0), Vec3(0), 2}})) > 0.8F);

  const Vec3 spot(0.25F, 1.5F, 0);
  const std::vector<Mark> marks{{Mark::Kind::single, spot},
                                {Mark::Kind::comb, spot, kX, kZ, 0.5F},
                                {Mark::Kind::length, spot, kX, Vec3(2), 0.5F},
                                {Mark::Kind::colour, spot, kX, kX, 0.5F},
                                {Mark::Kind::row, {0, 0.5F, 0.3F}},
                                {Mark::Kind::row, {0, 1.02F, 0.3F}}};
  const std::vector<Placement> groomed = placed(coated(
      sausage(), {{"coat.count", 0.0}, {"coat.spacing", 0.1}, {"coat.mirror", true}, {"coat.variation", 0.0}}, marks));
  REQUIRE(count(groomed) == 2 + 6);
  CHECK((groomed[0].rotation * kZ).z > 0.95F);
  CHECK(groomed[0].size.z == Approx(2 * groomed[2].size.z));
  CHECK(groomed[0].colour == kX);
  CHECK(distance(tip_of(groomed[0]) * Vec3(-1, 1, 1), tip_of(groomed[1])) < 0.02F);
  CHECK((groomed[2].rotation * kZ).y > 0.9F);
}

TEST_CASE("Raise keeps to its stretch of the body, and one feather can be posed", "[coats]") {
  Snapshot dragon{make_example("dragon")};
  const std::vector<Placement> rest = placed(dragon);
  set(dragon, {{{"coat/ctl", "raise"}, 1}, {{"coat/ctl", "to"}, 0.3F}});
  const std::vector<Placement> raised = placed(dragon);
  for (int f = 0; f < count(rest); ++f) {
    if (rest[f].position.z > 1) REQUIRE(turn_between(rest[f], raised[f]) > 50);
    if (rest[f].position.z < -0.5F) REQUIRE(tip_of(rest[f]) == tip_of(raised[f]));
  }
  Id control;
  dragon.apply([&](Document& document, const Scene& scene) {
    control = control_feather(document, scene, "coat", rest[7].position);
  });
  set(dragon, {{{control, "ry"}, 40}});
  CHECK(turn_between(placed(dragon)[7], raised[7]) == Approx(40).margin(0.1));
  CHECK(distance(place_of(dragon, control, kBent), placed(dragon, kBent)[7].position) < 1e-3F);
  CHECK(read_project(write_project(dragon.document)) == dragon.document);
}

TEST_CASE("Wind and lag loop with their clip, and are the same on every run", "[coats]") {
  Snapshot creature = coated(sausage(), {{"coat.count", 30.0}});
  creature.apply([](Document& document, const Scene&) {
    document.clips[0] = {"bend", 1, true, Curves{{{"j1", "rz"}, Curve({{0, 0}, {0.5F, 60}, {1, 0}})}}};
  });
  const auto tips = [&](float seconds) {
    std::vector<Vec3> points;
    for (const Placement& feather : placed(creature, {"bend", -1, seconds})) points.push_back(tip_of(feather));
    return points;
  };
  const std::vector<Vec3> still = tips(0.6F);
  set(creature, {{{"coat/ctl", GENERATE("wind", "lag")}, 1}});
  const std::vector<Vec3> moving = tips(0.6F);
  CHECK(largest_gap(still, moving) > 0.03F);
  CHECK(largest_gap(tips(0), tips(1)) < 1e-3F);
  CHECK(tips(0.6F) == moving);
}

TEST_CASE("The artist's own meshes are anchored as they were put", "[coats]") {
  const auto with_plume = [](Vec3 root) {
    Mesh plume{{root + Vec3(0.5F, 0.3F, 0.1F), root, root + Vec3(0.5F, 0.3F, -0.1F)}};
    plume.add_polygon({0, 1, 2});
    Document other = document_of(plume);
    other.setup.nodes.edit()[0].name = "plume_1";
    return sausage().edited([&](Document& document, const Scene&) { add_model(document, other); });
  };
  const auto anchored = [](Snapshot scene, const std::string& pattern) {
    perform(scene, "anchor_meshes", {"meshes=" + pattern});
    return scene;
  };
  const Snapshot loose = with_plume({0.22F, 2.5F, 0}), tied = anchored(loose, "plume*");
  const TemporaryFolder folder;
  write(tied, folder / "out.glb");
  CHECK(shape_gap(surface_of(loose), surface_of(open_file(folder / "out.glb"))) < 1e-4F);
  CHECK(distance(placed(tied, kBent).at(0).position, sockets_of(tied, placed(tied), kBent)[0]) < 1e-5F);
  CHECK_THROWS_WITH(anchored(loose, "quill*"), Contains("quill*"));
  CHECK_THROWS_WITH(anchored(with_plume({3, 2, 0}), "plume*"), Contains("plume_1") && Contains("from any skin"));
  CHECK_THROWS_WITH(coated(sausage(), {}, {{Mark::Kind::density, Vec3(0), Vec3(0), Vec3(0), 99}}),
                    Contains("'coat'") && Contains("no area"));
}

TEST_CASE("Anchors find their places on an edited mesh, and those that went far are listed", "[coats]") {
  const Snapshot before = coated(sausage(), {{"coat.count", 80.0}});
  Notes notes;
  const Snapshot after = before.edited([&](Document& document, const Scene& scene) {
    replace_mesh(document, scene, "mesh", document_of(tube(40, 18, 2.5F, 0.23F)), notes);
  });
  const std::vector<Placement> old = placed(before, kBent), found = placed(after, kBent), rest = placed(before);
  REQUIRE(found.size() == old.size());
  for (int f = 0; f < count(old); ++f) {
    if (rest[f].position.y > 0.01F && rest[f].position.y < 1.4F)
      REQUIRE(distance(old[f].position, found[f].position) < 0.05F);
  }
  CHECK_THAT(after.scene->notes.at(0), Contains("moved far"));
}

TEST_CASE("The check counts a coat's joints, and its anchors are written as data", "[coats]") {
  const Snapshot creature = coated(sausage(), {{"coat.count", 300.0}});
  CHECK(check(creature.document, *creature.scene).at(0).kind == "joints");
  const TemporaryFolder folder;
  write_anchors(creature.document, *creature.scene, folder / "anchors.json");
  CHECK_THAT(read_file(folder / "anchors.json"), Contains("coat_0300_1"));
  CHECK(exists(folder / "anchors_blender.py"));
}

TEST_CASE("On the dragon's clips feathers keep their length, stay out of the skin and leave no bald patch",
          "[coats][models]") {
  SKIP_WITHOUT_MODELS();
  const Snapshot dragon = coated(open_model("creatures/dragon_rigged.glb"), {{"coat.count", 3000.0}});
  const std::vector<Placement> rest = placed(dragon);
  for (const Clip& clip : dragon.document.clips) {
    const Cursor at{clip.name, -1, 0.3F * clip.seconds};
    CAPTURE(clip.name);
    const std::vector<Placement> now = placed(dragon, at);
    for (int f = 0; f < count(now); ++f) REQUIRE(now[f].size.z == Approx(rest[f].size.z).epsilon(1e-3));
    // On the ground its membranes are crumpled through themselves.
    CHECK(share_sunk(dragon, at) < (clip.name == "Idle" || clip.name == "Walk" ? 0.03F : 0.01F));
    CHECK(widest_bald_patch(dragon, at) < 1);
  }
}

TEST_CASE("The example dragon's scales stay out of its skin as it bends and bristles", "[coats]") {
  const Snapshot dragon{make_example("dragon")};
  for (const Cursor& at : {Cursor{"bend", -1, 0.75F}, Cursor{"hackles", -1, 1}, Cursor{"flap", -1, 0.3F}})
    CHECK(share_sunk(dragon, at) < 0.01F);
}
