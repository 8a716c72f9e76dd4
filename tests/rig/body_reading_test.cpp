#include "rig/body/corrections.h"
#include "rig/common/anatomy/shape/reading_parts.h"
#include "rig/common/anatomy/shape/study.h"
#include "rig/common/anatomy/shape/trial.h"
#include "rig/common/anatomy/templates.h"
#include "rig/framework/check/check.h"
#include "tests/support/creature_generator.h"
#include "tests/support/testing.h"
#include "tests/support/tube_surfaces.h"

namespace {

Snapshot bare_snapshot(const TriangleMesh& surface) {
  Mesh mesh{surface.positions};
  for (const Triangle& triangle : surface.triangles) mesh.add_polygon(triangle);
  return {document_of(mesh)};
}

// It faces +Z, with a head, a tail, and four legs of which the front ones end at (±0.2, `front_feet`, 1).
TriangleMesh four_legged(float front_feet) {
  std::vector<Tube> tubes{{{{{0, 1, 0}, 0.3F}, {{0, 1, 1}, 0.3F}, {{0, 1.3F, 1.35F}, 0.13F}}},
                          {{{{0, 1.4F, 1.5F}, 0.22F}, {{0, 1.35F, 1.8F}, 0.1F}}},
                          {{{{0, 1, 0}, 0.1F}, {{0, 1.1F, -1.2F}, 0.04F}}}};
  for (const float x : {-0.2F, 0.2F}) {
    tubes.push_back({{{{x, 1, 0}, 0.12F}, {{x, 0, 0}, 0.07F}, {{x, 0, 0.15F}, 0.07F}}});
    tubes.push_back({{{{x, 1, 0.9F}, 0.1F}, {{x, front_feet, 0.9F}, 0.07F}, {{x, front_feet, 1}, 0.07F}}});
  }
  return fused_surface(tubes, 130);
}

int parts_of_role(const Snapshot& rigged, PartKind role) {
  return static_cast<int>(std::ranges::count(first<Body>(rigged.document).parts, role, &Part::kind));
}

}  // namespace

TEST_CASE("Generated creatures are read rightly, and seldom wrongly with no doubt", "[body][generated]") {
  constexpr int kFirstSeed = 96'000;
  constexpr int kCreatures = 3 * count(kGeneratedPlans);
  int right = 0;
  int silently_wrong = 0;
  std::string report;
  for (int seed = kFirstSeed; seed < kFirstSeed + kCreatures; ++seed) {
    const GeneratedCreature creature = generate_creature(seed);
    const BodyFit fit = fit_body(creature.mesh);
    std::set<std::string> names;
    for (const Part& part : fit.parts) {
      CAPTURE(seed, part.id);
      REQUIRE(part.labels.size() == part.guides.size());
      CHECK(std::ranges::all_of(part.guides, is_finite));
      CHECK((part.parent.empty() || find_by_id(fit.parts, part.parent) < &part));
      for (int g = 0; g < count(part.labels); ++g) CHECK(names.insert(joint_name(part, g)).second);
    }
    const std::vector<std::string> faults = misreadings(creature, fit);
    right += faults.empty() ? 1 : 0;
    silently_wrong += !faults.empty() && std::ranges::none_of(fit.parts, &Part::doubtful) ? 1 : 0;
    if (!faults.empty()) report += fmt::format("{} {}: {}\n", seed, creature.plan, faults.front());
  }
  CAPTURE(report);
  CHECK(right >= 0.9 * kCreatures);
  CHECK(silently_wrong <= 1);
}

TEST_CASE("Two claws that are one piece are both rooted in the shell", "[body][generated]") {
  const int seed = GENERATE(1000, 1032, 1112, 1144);
  const GeneratedCreature crab = generate_creature(seed);
  REQUIRE(crab.plan == "crab");
  const std::vector<std::string> faults = misreadings(crab, fit_body(crab.mesh));
  CAPTURE(faults);
  CHECK(faults.empty());
}

TEST_CASE("A leg that has a wing fused to it fails its trial", "[body][generated]") {
  const GeneratedCreature insect = generate_creature(1062);
  const BodyFit fit = fit_body(insect.mesh);
  CHECK(find_by_id(fit.parts, "leg_2_L")->doubtful);
  CHECK(!find_by_id(fit.parts, "leg_3_L")->doubtful);
}

TEST_CASE("A trial finds bones in the air, and legs whose bones stop short", "[body]") {
  const fitting::Study study = fitting::study_creature(find_subject(four_legged(0)).surface, nullptr, {});
  const fitting::Reading& reading = study.readings.front();
  const std::vector<Part> sound = parts_of(*study.body, reading, doubts_about(reading, {}), false);
  const auto fails = [&](const std::vector<Part>& parts, const Id& id) {
    const Part* part = find_by_id(parts, id);
    return fails_trial(try_skeleton(*study.body, reading, parts).faults[part - parts.data()], part->kind);
  };
  for (const Part& part : sound) CHECK(!fails(sound, part.id));

  std::vector<Part> lifted = sound;
  for (Vec3& guide : find_by_id(lifted, "neck")->guides) guide.y += 0.6F;
  CHECK(fails(lifted, "neck"));

  std::vector<Part> stunted = sound;
  for (Part& part : stunted) {
    for (Vec3& guide : part.guides) guide = part.kind == PartKind::leg ? mix(part.guides.front(), guide, 0.3F) : guide;
  }
  CHECK(fails(stunted, "leg_2_L"));
}

TEST_CASE("A hen stands on legs whichever way she faces, and a row of plates has no ears", "[body][models]") {
  SKIP_WITHOUT_MODELS();
  const std::string file = GENERATE("chick.fbx", "chicken.glb", "stegosaurus.fbx");
  const float turn = GENERATE(0.9F, 2.3F);
  CAPTURE(file, turn);
  TriangleMesh surface = surface_of(open_model("zoo/" + file));
  for (Vec3& position : surface.positions) position = angleAxis(turn, kY) * position;
  const std::vector<Part> parts = fit_body(surface).parts;
  CHECK(std::ranges::count(parts, PartKind::leg, &Part::kind) == (file == "stegosaurus.fbx" ? 4 : 2));
  CHECK(std::ranges::count(parts, PartKind::fin, &Part::kind) == 0);
  CHECK(std::ranges::count(parts, PartKind::ear, &Part::kind) == 0);
}

TEST_CASE("Every template fits a creature of its own plan, with the names that it lists", "[body][generated]") {
  const int plan = GENERATE(range(0, count(kGeneratedPlans)));
  const std::string name = kGeneratedPlans[plan];
  if (!contains(template_names(), name)) return;
  CAPTURE(name);
  const BodyTemplate shape = find_template(name);
  const BodyFit fit = fit_body(generate_creature(plan).mesh, &shape);
  for (const BodyTemplate::Piece& piece : shape.pieces) {
    const Part* part = find_by_id(fit.parts, piece.part.id);
    CAPTURE(piece.part.id);
    if (piece.optional) continue;
    REQUIRE(part != nullptr);
    for (const std::string& label : piece.part.labels) CHECK(contains(part->labels, label));
  }
}

TEST_CASE("A mark gives a limb its role, and is kept with the project", "[body]") {
  Snapshot beast = bare_snapshot(four_legged(0));
  perform(beast, "rig");
  REQUIRE(parts_of_role(beast, PartKind::leg) == 4);
  perform(beast, "mark_limb", {"role=arm", "place=0.2,0,1.05"});
  CHECK(parts_of_role(beast, PartKind::leg) == 2);
  CHECK(parts_of_role(beast, PartKind::arm) == 2);
  const TemporaryFolder folder;
  write(beast, folder / "beast.pinion");
  Snapshot reopened = open_file(folder / "beast.pinion");
  CHECK(first<Body>(reopened.document).hints == first<Body>(beast.document).hints);
  perform(reopened, "clear_limb_marks");
  CHECK(parts_of_role(reopened, PartKind::leg) == 4);
}

TEST_CASE("A marked head, and a stated facing, bind", "[body]") {
  const TriangleMesh beast = four_legged(0);
  CHECK((fit_body(beast).frame.rotation * kZ).z > 0.99F);
  CHECK(
      (fit_body(beast, nullptr, {.marks = {{PartKind::neck, {0, 1.1F, -1.2F}}}, .stands_up = true}).frame.rotation * kZ)
          .z < -0.99F);
  TriangleMesh turned = beast;
  for (Vec3& position : turned.positions) position *= Vec3(-1, 1, -1);
  CHECK((fit_body(turned, nullptr, {.stands_up = true, .faces_forward = true}).frame.rotation * kZ).z > 0.99F);
}

TEST_CASE("Faulty marks and readings are refused by name", "[body]") {
  Snapshot beast = bare_snapshot(four_legged(0));
  CHECK_THROWS_WITH(parse_mark("leg=1,2"), Contains("leg=1,2") && Contains("ROLE=X,Y,Z"));
  CHECK_THROWS_WITH(parse_mark("paw=1,2,3"), Contains("paw") && Contains("no role"));
  CHECK_THROWS_WITH(perform(beast, "rig", {"mark=leg=50,0,0"}), Contains("leg mark") && Contains("far"));
  CHECK_THROWS_WITH(perform(beast, "rig", {"mark=eye=0,1,0"}), Contains("eye cannot be marked"));
  CHECK_THROWS_WITH(perform(beast, "rig", {"reading=900"}), Contains("no reading 900"));
}

TEST_CASE("The next reading differs, and after the last comes the first", "[body]") {
  Snapshot beast = bare_snapshot(four_legged(0.3F));
  perform(beast, "rig");
  const Body best = first<Body>(beast.document);
  REQUIRE(best.readings > 1);
  perform(beast, "next_reading");
  CHECK(first<Body>(beast.document).parts != best.parts);
  perform(beast, "rig", {fmt::format("reading={}", best.readings)});
  perform(beast, "next_reading");
  CHECK(first<Body>(beast.document).parts == best.parts);
}

TEST_CASE("Limbs that may be legs or arms are doubtful, and the check says so", "[body]") {
  // As the front feet rise, the reading must change somewhere, and be unsure there.
  int doubted = 0;
  for (const float height : {0.2F, 0.27F, 0.34F, 0.41F, 0.48F}) {
    Snapshot beast = bare_snapshot(four_legged(height));
    perform(beast, "rig");
    for (const Part& part : first<Body>(beast.document).parts) {
      if (!part.doubtful || !is_limb(part)) continue;
      ++doubted;
      CHECK(std::ranges::count(check(beast.document, *beast.scene), part.id, &Finding::item) == 1);
    }
  }
  CHECK(doubted > 0);
}

TEST_CASE("The artist sets how many joints a long part has", "[body]") {
  Snapshot beast = bare_snapshot(four_legged(0));
  perform(beast, "rig");
  const Vec3 head = place_of(beast, "body/head");
  const Vec3 tip = place_of(beast, "body/tail_tip");
  perform(beast, "set_joint_count", {"part=tail", "joints=11"});
  perform(beast, "set_joint_count", {"part=neck", "joints=6"});
  perform(beast, "set_joint_count", {"part=spine", "joints=2"});
  CHECK(beast.scene->node("body/tail_11") >= 0);
  CHECK(beast.scene->node("body/neck_5") >= 0);
  CHECK(beast.scene->node("body/spine_1") < 0);
  CHECK(distance(place_of(beast, "body/head"), head) < 1e-5F);
  CHECK(distance(place_of(beast, "body/tail_tip"), tip) < 1e-5F);
  CHECK(beast.scene->nodes[beast.scene->node("body/jaw")].parent == "body/head");
  CHECK(beast.scene->nodes[beast.scene->node("body/front_upper_L")].parent == "body/chest");
  CHECK_THROWS_WITH(perform(beast, "set_joint_count", {"part=leg_1_L", "joints=6"}),
                    Contains("leg_1_L") && Contains("IK"));
}

TEST_CASE("The jaw opens the mouth, and leaves the nose", "[body][models]") {
  SKIP_WITHOUT_MODELS();
  Snapshot woman = open_model("creatures/human_quads.obj");
  perform(woman, "rig");
  const std::vector<Vec3> closed = surface_of(woman).positions;
  const float neck = place_of(woman, "body/neck").y;
  const int nose = best_index(count(closed), [&](int v) { return closed[v].y > neck ? closed[v].z : -kInfinity; });
  const Vec3 jaw_tip = place_of(woman, "body/jaw_tip");
  const int chin = best_index(count(closed), [&](int v) { return -distance(closed[v], jaw_tip); });
  set(woman, {{{"body/jaw_fk", "rx"}, 20}});
  const std::vector<Vec3> open = surface_of(woman).positions;
  CHECK(closed[chin].y < closed[nose].y - 0.04F);
  CHECK(closed[chin].y - open[chin].y > 0.01F);
  CHECK(distance(open[nose], closed[nose]) < 0.15F * distance(open[chin], closed[chin]));
}

TEST_CASE("A dog's hind leg bends at its stifle and its hock", "[body][models]") {
  SKIP_WITHOUT_MODELS();
  Snapshot dog = open_model("zoo/husky.glb");
  perform(dog, "rig");
  const std::vector<Vec3>& leg = find_by_id(first<Body>(dog.document).parts, "leg_2_L")->guides;
  CHECK(signed_angle(leg[1] - leg[0], leg[2] - leg[1], kX) > radians(20.F));
  CHECK(signed_angle(leg[2] - leg[1], leg[3] - leg[2], kX) < radians(-20.F));
}
