#include "rig/common/anatomy/membranes.h"

#include "rig/common/skin/bind.h"
#include "rig/framework/authoring/document_edits.h"
#include "rig/wing/wing.h"
#include "tests/support/creature_generator.h"
#include "tests/support/membrane_measures.h"
#include "tests/support/testing.h"

namespace {

const Cursor kWingsSpread{"fold", -1, 0}, kWingsFolded{"fold", -1, 2};

Snapshot given_wings(Snapshot creature, const Texts& arguments = {}) {
  perform(creature, "add_wings", arguments);
  return creature;
}

WingCover cover_on(const Snapshot& creature) { return cover_of(first<Wings>(creature.document).settings); }

Snapshot bare_creature(const TriangleMesh& surface) {
  Mesh mesh{.positions = surface.positions};
  for (const Triangle& triangle : surface.triangles) mesh.add_polygon(triangle);
  return {document_of(mesh)};
}

// The example hawk, whose mesh has no wings, with membranes in place of its arms and feathers.
const Snapshot& grown_flyer() {
  static const Snapshot flyer = [] {
    Snapshot creature = hawk();
    perform(creature, "remove_wings");
    perform(creature, "remove_part", {"part=wing_L"});
    perform(creature, "remove_part", {"part=wing_R"});
    return given_wings(creature, {"wing.kind=membrane"});
  }();
  return flyer;
}

Snapshot dialled(Snapshot creature, const ChannelValues& values) {
  set(creature, values);
  return creature;
}

float gap_between(const Snapshot& a, const Snapshot& b, const Cursor& cursor = {}) {
  return largest_gap(surface_of(a, cursor).positions, surface_of(b, cursor).positions) / a.scene->size();
}

void check_membrane(const Snapshot& creature, float widest_fold) {
  const KeptWingMeasures measures(creature);
  for (const std::string clip : {"fold", "flap", "glide"}) {
    CAPTURE(clip);
    const KeptWingMeasures::Figures worst = measures.worst_in(clip);
    CHECK(worst.crossing_edges == 0);
    CHECK(worst.stretched_share <= 0.01F);
  }
  CHECK(measures.at(kWingsFolded).width <= widest_fold * measures.at(kWingsSpread).width);
}

}  // namespace

TEST_CASE("Membranes fold and fly without stretching or passing through the body", "[membranes]") {
  SKIP_WITHOUT_MODELS();
  const auto [name, widest_fold] = GENERATE(table<std::string, float>({{"creatures/dragon.glb", 0.35F},
                                                                       {"creatures/dragon_rigged.glb", 0.35F},
                                                                       {"zoo/dragon/model.gltf", 0.35F},
                                                                       {"zoo/bat.fbx", 0.5F}}));
  CAPTURE(name);
  const Snapshot model = open_model(name), creature = given_wings(model);
  REQUIRE(cover_on(creature) == WingCover::membrane);
  check_membrane(creature, widest_fold);
  REQUIRE(count(creature.scene->meshes) == count(model.scene->meshes));
  for (int m = 0; m < count(model.scene->meshes); ++m)
    CHECK(creature.scene->meshes[m].mesh->corner_uvs == model.scene->meshes[m].mesh->corner_uvs);
}

TEST_CASE("Membranes stay membranes and birds get feathers, unless the settings say", "[membranes]") {
  SKIP_WITHOUT_MODELS();
  const Snapshot dragon = open_model("creatures/dragon.glb");
  const Snapshot kept = given_wings(dragon);
  const Body& body = first<Body>(kept.document);
  CHECK(std::ranges::count(body.parts, PartKind::leg, &Part::kind) == 4);
  CHECK(is_membrane(body.parts, *find_by_id(body.parts, "wing_finger_2_L")));
  CHECK_FALSE(is_membrane(body.parts, *find_by_id(body.parts, "leg_1_L")));
  CHECK(shape_gap(surface_of(dragon), surface_of(kept)) < 1e-5F);
  CHECK(cover_on(given_wings(kept, {"wing.flap.amplitude=60"})) == WingCover::membrane);

  CHECK(cover_on(given_wings(dragon, {"wing.preset=hawk"})) == WingCover::feathers);
  CHECK(cover_on(given_wings(open_model("creatures/eagle_rigged.glb"))) == WingCover::feathers);
  CHECK_THROWS_WITH(given_wings(dragon, {"wing.kind=membrane", "wing.preset=hawk"}), Contains("wing.preset"));
  CHECK_THROWS_WITH(given_wings(open_model("creatures/fox.glb"), {"wing.kind=modelled"}),
                    Contains("no wing of its own"));
}

TEST_CASE("Membranes leave an imported clip nearly as it was, until they are folded", "[membranes]") {
  SKIP_WITHOUT_MODELS();
  const Snapshot model = open_model("creatures/dragon_rigged.glb"), creature = given_wings(model);
  const Cursor flying{"Fly Flap", -1, 0.3F};
  CHECK(gap_between(model, creature) < 1e-5F);
  CHECK(gap_between(model, creature, flying) < 0.02F);
  const KeptWingMeasures folded(dialled(creature, {{{"wing/wing_ctl", "fold"}, kFullFold}}));
  CHECK(folded.at(flying).width < 0.35F * KeptWingMeasures(creature).at({}).width);
}

TEST_CASE("Membranes answer their dials, and fold alike in IK and FK", "[membranes]") {
  const Snapshot& flyer = grown_flyer();
  const auto with = [&](const char* dial, float value) { return dialled(flyer, {{{"wing/wing_ctl_L", dial}, value}}); };
  const Id tip = "wing/wing_finger_3_tip_L", knot = "wing/wing_panel_2_1_3_L";
  const auto fan = [&](const Snapshot& posed) {
    return distance(place_of(posed, tip), place_of(posed, "body/wing_tip_L"));
  };
  const float size = flyer.scene->size();
  CHECK(fan(with("spread", 1)) > 1.05F * fan(flyer));
  CHECK(fan(with("spread", -1)) < 0.7F * fan(flyer));
  CHECK(place_of(with("curl", 1), tip).y < place_of(flyer, tip).y - 0.03F * size);
  CHECK(place_of(with("billow", 1), knot).y > place_of(flyer, knot).y + 0.003F * size);
  CHECK(place_of(with("billow", 1), tip) == place_of(flyer, tip));

  ChannelValues in_ik{{{"body/wing_L_switch", "ik"}, 1}};
  for (int finger = 1; finger <= 3; ++finger) in_ik[{fmt::format("wing/wing_finger_{}_L_switch", finger), "ik"}] = 1;
  for (const float fold : {0.F, 4.F, kFullFold}) {
    CAPTURE(fold);
    CHECK(gap_between(with("fold", fold), dialled(with("fold", fold), in_ik)) < 0.005F);
  }
  in_ik[{"wing/wing_finger_3_L_ik", "tz"}] = -0.03F * size;
  const Snapshot reaching = dialled(flyer, in_ik);
  CHECK(distance(place_of(reaching, tip), place_of(flyer, tip)) > 0.02F * size);
  CHECK(distance(place_of(reaching, tip), place_of(reaching, "wing/wing_finger_3_L_ik")) < 1e-3F * size);
}

TEST_CASE("Membranes move smoothly through the fold, and follow the root", "[membranes]") {
  const Snapshot& flyer = grown_flyer();
  std::vector<Vec3> last = surface_of(flyer, kWingsSpread).positions;
  for (int frame = 1; frame <= 120; ++frame) {
    CAPTURE(frame);
    const std::vector<Vec3> now = surface_of(flyer, {"fold", -1, static_cast<float>(frame) / 60}).positions;
    CHECK(largest_gap(last, now) < 0.015F * flyer.scene->size());
    last = now;
  }
  const Snapshot moved =
      dialled(flyer, {{{"body/root_ctl", "ry"}, 70}, {{"body/root_ctl", "tx"}, 3}, {{"body/root_ctl", "sx"}, 2}});
  const Mat4 change = world_of(moved, "body/root_ctl") * inverse_affine(world_of(flyer, "body/root_ctl"));
  for (Vec3& place : last) place = transform_point(change, place);
  CHECK(largest_gap(last, surface_of(moved, kWingsFolded).positions) < 1e-3F * flyer.scene->size());
}

TEST_CASE("Membranes that are grown take their settings", "[membranes]") {
  const Snapshot& flyer = grown_flyer();
  const auto skin_with = [&](const char* key, double value) {
    const Snapshot changed = flyer.edited([&](Document& document, const Scene&) { set_setting(document, key, value); });
    return std::pair(changed, *changed.scene->meshes[changed.scene->mesh("wing/membrane_L")].mesh);
  };
  const auto area_of = [](const Mesh& mesh) {
    float area = 0;
    for (const Triangle& triangle : vertex_triangles(mesh)) area += length(area_normal(mesh.positions, triangle));
    return area;
  };
  CHECK(area_of(skin_with("wing.membrane.scallop", 1).second) <
        0.9F * area_of(skin_with("wing.membrane.scallop", 0).second));
  CHECK(area_of(skin_with("wing.membrane.join", 0.2).second) < area_of(skin_with("wing.membrane.join", 1.5).second));
  CHECK(flyer.scene->node("wing/wing_finger_5_1_R") < 0);
  CHECK(skin_with("wing.membrane.fingers", 5).first.scene->node("wing/wing_finger_5_1_R") >= 0);
}

TEST_CASE("Membranes grow on made-up walkers, and keep their length", "[membranes]") {
  const int seed = GENERATE(0, 1, 2);  // a biped, a quadruped and a theropod
  Dice dice(seed);
  const Texts settings{"wing.kind=membrane", fmt::format("wing.membrane.fingers={}", 2 + dice.below(4)),
                       fmt::format("wing.membrane.scallop={}", dice.between(0, 1)),
                       fmt::format("wing.membrane.join={}", dice.between(0.5F, 1.1F))};
  CAPTURE(seed, settings);
  const KeptWingMeasures measures(given_wings(bare_creature(generate_creature(seed).mesh), settings));
  for (const std::string clip : {"fold", "flap"}) CHECK(measures.worst_in(clip).stretched_share <= 0.01F);
  CHECK(measures.at(kWingsFolded).width < 0.6F * measures.at(kWingsSpread).width);
}

TEST_CASE("Membranes of made-up bats, wyverns and dragons fold and fly", "[membranes]") {
  const int seed = GENERATE(4, 5, 15, 20, 21, 31);
  const GeneratedCreature made = generate_creature(seed);
  CAPTURE(seed, made.plan);
  const KeptWingMeasures measures(given_wings(bare_creature(made.mesh), {"wing.kind=membrane"}));
  for (const std::string clip : {"fold", "flap"}) CHECK(measures.worst_in(clip).stretched_share <= 0.04F);
  CHECK(measures.at(kWingsFolded).width < 0.5F * measures.at(kWingsSpread).width);
}

TEST_CASE("Membranes are saved, exported as plain joints, flown, changed and removed", "[membranes]") {
  Snapshot flyer = grown_flyer();
  const TemporaryFolder folder;
  for (const std::string name : {"flyer.pinion", "flyer.glb", "flyer.fbx"}) {
    CAPTURE(name);
    write(flyer, folder / name);
    CHECK(shape_gap(surface_of(flyer, kWingsFolded), surface_of(open_file(folder / name), kWingsFolded)) < 1e-4F);
  }
  CHECK(perform(flyer, "fly", {"points=0,1,0 0,2,4 3,2,8"}).clip == "flight");
  CHECK_THROWS_WITH(perform(flyer, "tweak_feathers", {"role=primary", "scale=2"}), Contains("no generated feathers"));
  perform(flyer, "set_wing_kind", {"kind=feathers"});
  CHECK(flyer.scene->mesh("wing/membrane_L") < 0);
  CHECK(std::ranges::any_of(flyer.scene->nodes, &Node::feather));
  perform(flyer, "set_wing_kind", {"kind=membrane"});
  CHECK(gap_between(flyer, grown_flyer(), kWingsFolded) < 1e-5F);
  perform(flyer, "remove_wings");
  CHECK(count(flyer.scene->meshes) == count(flyer.document.setup.meshes));
}

TEST_CASE("Modelled wings keep their mesh, and fold along the body", "[membranes]") {
  SKIP_WITHOUT_MODELS();
  const std::string name = GENERATE("creatures/bird.glb", "creatures/eagle_rigged.glb", "creatures/white_eagle.glb",
                                    "zoo/seagull/model.gltf");
  CAPTURE(name);
  const Snapshot model = open_model(name), bird = given_wings(model, {"wing.kind=modelled"});
  CHECK(count(bird.scene->meshes) == count(model.scene->meshes));
  CHECK(shape_gap(surface_of(model), surface_of(bird)) < 0.02F);
  const KeptWingMeasures measures(bird);
  CHECK(measures.at(kWingsFolded).width < 0.3F * measures.at(kWingsSpread).width);
  for (const std::string clip : {"fold", "flap", "glide"}) CHECK(measures.worst_in(clip).stretched_share <= 0.03F);
  const Plane middle = first<Body>(bird.document).mirror_plane();
  const std::vector<Vec3> spread = surface_of(bird, kWingsSpread).positions,
                          folded = surface_of(bird, kWingsFolded).positions;
  const int tip = best_index(count(spread), [&](int v) { return middle.height(spread[v]); });
  CHECK(std::abs(middle.height(folded[tip])) < 0.1F * bounds_of(folded).diagonal());
}

TEST_CASE("Modelled wings have each separate feather found, ordered and driven", "[membranes]") {
  // The example's own feathers, as one more mesh on its skeleton, make a bird of cards.
  const Snapshot feathered = hawk().edited([](Document& document, const Scene&) {
    for (const char* group :
         {"tail", "tail_covert", "median_covert", "lesser_covert", "marginal_covert", "under_marginal"})
      set_setting(document, fmt::format("wing.{}.count", group), 0.0);
  });
  Snapshot carded = hawk();
  perform(carded, "remove_wings");
  carded.apply([&](Document& document, const Scene&) {
    for (const MeshItem& mesh : feathered.scene->meshes) {
      if (!mesh.name.starts_with("feathers")) continue;
      MeshItem& cards = document.setup.meshes.emplace_back(MeshItem{mesh.name, mesh.name, "body/chest", mesh.mesh});
      cards.skin = {.joints = {"body/chest"}, .weights = Weights(mesh.mesh->positions.size(), {Influence{0, 1}})};
      first<Body>(document).meshes.push_back(cards.id);
      document.setup.creatures.front().meshes.push_back(cards.id);
    }
  });
  carded.apply([](Document& document, const Scene& scene) { bind_body(document, scene, "body"); });
  const Snapshot bird = given_wings(carded, {"wing.kind=modelled"});
  const auto joint = [](int number, int k) { return fmt::format("wing/wing_primary_{:02}_{}_L", number, k); };
  const auto shaft = [&](const Snapshot& posed, int number, const Cursor& cursor = {}) {
    return place_of(posed, joint(number, 2), cursor) - place_of(posed, joint(number, 1), cursor);
  };
  REQUIRE(bird.scene->node(joint(8, 1)) >= 0);
  CHECK(bird.scene->node("wing/wing_secondary_08_1_R") >= 0);
  for (int number = 1; number < 8; ++number) {
    CAPTURE(number);
    CHECK(place_of(bird, joint(number, 2)).x < place_of(bird, joint(number + 1, 2)).x);
    CHECK(length(shaft(bird, number, kWingsFolded)) == Approx(length(shaft(bird, number))).epsilon(1e-3));
    CHECK(angle_between(shaft(bird, number, kWingsFolded), -kZ) < radians(35.F));
  }
  const Snapshot turned = dialled(bird, {{{"wing/feather/primary_04_L", "ry"}, 20}});
  CHECK(angle_between(shaft(turned, 4), shaft(bird, 4)) == Approx(radians(20.F)).epsilon(0.01));
  CHECK(angle_between(shaft(turned, 5), shaft(bird, 5)) < 1e-3F);
}
