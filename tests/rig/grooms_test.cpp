#include <set>

#include "core/schedule/evaluate.h"
#include "io/project/project_file.h"
#include "rig/coat/coat_edits.h"
#include "rig/framework/bake/bake.h"
#include "tests/support/coat_measures.h"
#include "tests/support/testing.h"

namespace {

Snapshot groomed(Snapshot creature, const Texts& arguments = {}) {
  perform(creature, "add_coat", arguments);
  return creature;
}

std::string kind_of_coat(const Snapshot& creature) {
  return Settings(resolved_settings(first<Groom>(creature.document))).choice("coat.kind");
}

// `shares` are of the creature's bounding box.
std::vector<Placement> rooted_in(const Snapshot& creature, const Box& shares) {
  const Box whole = bounds_of(surface_of(creature).positions);
  std::vector<Placement> feathers = placed(creature);
  std::erase_if(feathers, [&](const Placement& each) {
    const Vec3 share = (each.position - whole.low) / whole.extent();
    return clamp(share, shares.low, shares.high) != share;
  });
  return feathers;
}

float mean_length(std::span<const Placement> feathers) {
  REQUIRE(!feathers.empty());
  float sum = 0;
  for (const Placement& feather : feathers) sum += feather.size.z;
  return sum / static_cast<float>(count(feathers));
}

using FeatherLook = std::array<float, 13>;
// All that shows of the feathers that are rooted inside a ball, or outside it.
std::multiset<FeatherLook> looks_of(const Snapshot& creature, Vec3 centre, float radius, bool inside) {
  std::multiset<FeatherLook> looks;
  for (const auto& [at, turn, size, bend, colour] : placed(creature)) {
    if ((distance(at, centre) < radius) == inside)
      looks.insert(
          {at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w, size.x, size.y, size.z, colour.r, colour.g, colour.b});
  }
  return looks;
}

void dab_density(Snapshot& creature, Vec3 place, float radius, float value) {
  perform(creature, "paint_coat",
          {"brush=density", fmt::format("places={},{},{}", place.x, place.y, place.z), fmt::format("radius={}", radius),
           fmt::format("value={}", value)});
}

float height_of_tip(const Placement& feather, const Placement& flat) {
  return dot(feather.rotation * kZ, flat.rotation * kY);
}

}  // namespace

TEST_CASE("No default feather roots on a beak or a bird's foot", "[coats][models]") {
  SKIP_WITHOUT_MODELS();
  // Model-labelled from wireframes of the bare meshes, as shares of their bounding boxes.
  const auto [file, beak, feet] = GENERATE(table<std::string, Box, Box>({
      {"chick.fbx", {{0.92F, 0, 0}, {1, 1, 1}}, {{0, 0, 0}, {1, 0.13F, 1}}},
      {"chicken.glb", {{0, 0, 0.78F}, {1, 0.06F, 1}}, {{0, 0, 0}, {1, 0.15F, 0.3F}}},
      {"crow/model.gltf", {{0, 0, 0.925F}, {1, 1, 1}}, {{0, 0, 0.45F}, {1, 0.13F, 0.8F}}},
      {"penguin/model.gltf", {{0, 0, 0.88F}, {1, 1, 1}}, {{0, 0, 0.36F}, {1, 0.06F, 1}}},
      {"phoenix.glb", {{0.98F, 0, 0}, {1, 1, 1}}, {{0.63F, 0.08F, 0.4F}, {0.75F, 0.16F, 0.6F}}},
      {"pigeon.glb", {{0, 0, 0}, {1, 1, 0.035F}}, {{0, 0, 0.2F}, {1, 0.11F, 0.55F}}},
      {"seagull/model.gltf", {{0.915F, 0, 0}, {1, 1, 1}}, {{0.17F, 0.49F, 0.45F}, {0.27F, 0.56F, 0.55F}}},
      {"sparrow.fbx", {{0, 0, 0.955F}, {1, 1, 1}}, {{0, 0, 0}, {1, 0.2F, 1}}},
  }));
  CAPTURE(file);
  const Snapshot bare = open_model("zoo/" + file);
  const Snapshot bird = groomed(bare);
  const Snapshot covered = groomed(bare, {"coat.preset=plain", "coat.count=12000"});
  CHECK(kind_of_coat(bird) == "feather");
  for (const Box& label : {beak, feet}) {
    CAPTURE(label.low == beak.low);
    CHECK(count(rooted_in(covered, label)) > 0);
    CHECK(count(rooted_in(bird, label)) == 0);
  }
}

TEST_CASE("The default coat suits the creature", "[coats][models]") {
  SKIP_WITHOUT_MODELS();
  const auto [file, kind] = GENERATE(table<std::string, std::string>({{"zoo/husky.glb", "fur"},
                                                                      {"zoo/bat.fbx", "fur"},
                                                                      {"zoo/rat.fbx", "fur"},
                                                                      {"creatures/fox.glb", "fur"},
                                                                      {"zoo/raptor.fbx", "scale"},
                                                                      {"zoo/crocodile.glb", "scale"},
                                                                      {"zoo/cobra.fbx", "scale"},
                                                                      {"zoo/shark.glb", "round_scale"}}));
  CAPTURE(file);
  CHECK(kind_of_coat(groomed(open_model(file), {"coat.count=20"})) == kind);
}

TEST_CASE("Feathers are tiny on the face, large on the flank, and lie from head to tail", "[coats][models]") {
  SKIP_WITHOUT_MODELS();
  const Snapshot crow = groomed(open_model("zoo/crow/model.gltf"));
  const std::vector<Placement> flank = rooted_in(crow, {{0, 0.3F, 0.5F}, {1, 0.6F, 0.8F}});
  CHECK(mean_length(rooted_in(crow, {{0, 0.85F, 0.87F}, {1, 1, 1}})) < 0.4F * mean_length(flank));
  for (const Placement& feather : flank) REQUIRE((feather.rotation * kZ).z < 0.2F);
  CHECK(read_project(write_project(crow.document)) == crow.document);
}

TEST_CASE("Eyes, antlers and membranes stay bare", "[coats][models]") {
  SKIP_WITHOUT_MODELS();
  for (const auto& [file, mesh] :
       {std::pair{"zoo/stag.glb", "Stag_Horns"}, {"zoo/crow/model.gltf", "defaultMaterial_2"}}) {
    const Snapshot creature = groomed(open_model(file));
    const Id id = find_by_name(creature.scene->meshes, mesh)->id;
    CHECK(std::ranges::count(creature.scene->products.of<Coat>("coat")->patches, id, &Coat::Patch::skin) == 0);
  }
  CHECK(rooted_in(groomed(open_model("creatures/dragon_rigged.glb")), {{0, 0, 0}, {0.15F, 1, 1}}).empty());
}

TEST_CASE("Every preset grows its count, and a sheet is covered though it has no anatomy", "[coats]") {
  Snapshot hawk_with_coat = groomed(hawk(), {"coat.count=200"});
  for (const std::string& preset : setting_for("coat.preset").choices) {
    CAPTURE(preset);
    perform(hawk_with_coat, "set", {"coat.preset=" + preset});
    CHECK(count(placed(hawk_with_coat)) == 200);
  }
  CHECK(count(placed(groomed({document_of(sheet(5, 1))}, {"coat.count=50", "coat.preset=songbird"}))) == 50);
}

TEST_CASE("A stroke of density changes nothing outside its radius", "[coats]") {
  const bool is_real = GENERATE(false, true);
  if (is_real) SKIP_WITHOUT_MODELS();
  Snapshot creature = groomed(is_real ? open_model("zoo/crow/model.gltf") : sausage(),
                              {"coat.count=600", fmt::format("coat.painted_only={}", GENERATE(false, true))});
  const TriangleMesh skin = surface_of(creature);
  Dice dice(3);
  const Vec3 crest = dice.one_of(skin.positions);
  perform(creature, "coat_row",
          {fmt::format("points={0},{1},{2} {0},{3},{2}", crest.x, crest.y, crest.z, crest.y + 0.3F)});
  int changes = 0;
  for (const float value : {1.F, 0.F, 0.5F, 1.F, 0.F, 1.F}) {
    const Snapshot before = creature;
    const Vec3 place = dice.one_of(skin.positions);
    const float radius = dice.between(0.05F, 0.2F) * creature.scene->size();
    dab_density(creature, place, radius, value);
    REQUIRE((looks_of(creature, place, 1.001F * radius, false) == looks_of(before, place, 1.001F * radius, false)));
    changes += count(placed(creature)) != count(placed(before)) ? 1 : 0;
  }
  CHECK(changes >= 2);
}

TEST_CASE("Density 0 clears all within its radius, 1 brings it back, and spreading shares the count", "[coats]") {
  const Snapshot whole = groomed(sausage(), {"coat.count=500"});
  const Vec3 place(0, 1.5F, 0);
  Snapshot cleared = whole;
  dab_density(cleared, place, 0.6F, 0);
  CHECK(looks_of(cleared, place, 0.599F, true).empty());
  Snapshot restored = cleared;
  dab_density(restored, place, 0.6F, 1);
  CHECK(std::ranges::includes(looks_of(restored, place, 9, true), looks_of(whole, place, 9, true)));
  CHECK(count(placed(restored)) == 500);
  CHECK(count(placed(cleared)) < 450);
  perform(cleared, "spread_coat");
  CHECK(count(placed(cleared)) == 500);
  CHECK(looks_of(cleared, place, 0.599F, true).empty());
}

TEST_CASE("Raised feathers lie flat under a folded wing, and stand where nothing is over them", "[coats]") {
  const Snapshot calm = groomed(hawk(), {"coat.count=1500"});
  Snapshot raised = calm;
  set(raised, {{{"coat/ctl", "raise"}, 0.8F}});
  const auto pressed = [&](const Cursor& cursor) {
    const std::vector<Placement> flat = placed(calm, cursor);
    const std::vector<Placement> now = placed(raised, cursor);
    int found = 0;
    for (int f = 0; f < count(now); ++f) found += height_of_tip(now[f], flat[f]) < 0.35F ? 1 : 0;
    return found;
  };
  const int folded = pressed({"fold", -1, 2});
  CHECK(folded > pressed({"fold", -1, 0}) + 100);
  CHECK(folded < 1000);
}

TEST_CASE("A long coat lies over a short one, and rises with it", "[coats]") {
  Snapshot creature = groomed(groomed(sausage(), {"coat.count=800", "coat.lift=20", "coat.length=0.5"}),
                              {"coat.count=100", "coat.lift=0", "coat.length=3"});
  const auto upper = [&] {
    const Playback playback(creature.document, *creature.scene);
    Pose pose = playback.pose_at(0);
    const std::vector<DeformedMesh> meshes = deform_all(*creature.scene, pose);
    std::vector<Placement> feathers;
    place_coat(*creature.scene->products.of<Coat>("coat_2"), *creature.scene, playback, 0, pose, meshes, feathers);
    return feathers;
  };
  const std::vector<Placement> resting = upper();
  set(creature, {{{"coat/ctl", "raise"}, 0.6F}});
  const std::vector<Placement> lifted = upper();
  int rose = 0;
  for (int f = 0; f < count(lifted); ++f) rose += height_of_tip(lifted[f], resting[f]) > 0.5F ? 1 : 0;
  CHECK(rose > 80);
  const auto& feathers = creature.scene->products.of<Coat>("coat_2")->patches.at(0).feathers;
  CHECK(std::ranges::count_if(feathers, [](const Coat::Feather& each) { return each.lift > radians(20.F); }) > 80);
}

TEST_CASE("An automatic export has a joint each up to 500, and then helpers and the posed ones' joints", "[coats]") {
  const auto joints = [](const Snapshot& creature, const std::string& part) {
    Notes notes;
    return std::ranges::count_if(
        bake(creature.document, *creature.scene, {}, notes).nodes,
        [&](const BakedScene::Node& node) { return node.joint && node.name.starts_with(part); });
  };
  Snapshot creature = groomed(sausage(), {"coat.count=500", "coat.helpers=10"});
  CHECK(joints(creature, "coat_0") == 500);
  perform(creature, "set", {"coat.count=501"});
  perform(creature, "pose_feather", {"place=0.2,2,0"});
  CHECK(joints(creature, "coat_0") == 1);
  CHECK(joints(creature, "coat_helper") == 10);
  perform(creature, "set", {"coat.count=300", "export.max_joints=8"});
  CHECK(joints(creature, "") == 8);
}

TEST_CASE("Raise, ruffle and the wave survive an export by weights", "[coats]") {
  const std::string dial = GENERATE("raise", "ruffle", "wave");
  CAPTURE(dial);
  const Snapshot calm = groomed(sausage(), {"coat.count=600"});
  Snapshot creature = calm;
  perform(creature, "add_keys", {"clip=mood", "channel=coat_ctl." + dial, "keys=0,0 1,1"});
  perform(creature, "add_keys", {"clip=mood", "channel=coat_ctl.wave_phase", "keys=0,0 1,0.9"});
  const TemporaryFolder folder;
  write(creature, folder / "out.glb");
  const Snapshot exported = open_file(folder / "out.glb");
  const Cursor moment{"mood", -1, 0.8F};
  const auto mean_miss = [&](const Cursor& shown) {
    const SurfaceQuery coat(exported_coat(exported, shown));
    float sum = 0;
    for (const Placement& each : placed(creature, moment))
      sum += coat.nearest(each.position + each.rotation * kZ * each.size.z)->distance / each.size.z;
    return sum / 600;
  };
  CHECK(mean_miss(moment) < 0.08F);
  CHECK(mean_miss(moment) < 0.6F * mean_miss({}));
}

TEST_CASE("The coated horse is a small file in which feathers keep their places and sizes", "[coats][models]") {
  SKIP_WITHOUT_MODELS();
  const Snapshot horse = groomed(open_model("creatures/horse_rigged.glb"));
  const TemporaryFolder folder;
  write(horse, folder / "horse.fbx");
  CHECK(file_size(folder / "horse.fbx") <= 30'000'000);

  Notes notes;
  BakedScene baked = bake(horse.document, *horse.scene, {.unfinished = true}, notes);
  const std::vector<Placement> rest = placed(horse);
  const BakedScene::Mesh& coat = *find_by_name(baked.meshes, "coat");
  const int each = count(coat.deformer->mesh().positions) / count(rest);
  const std::vector<Vec3> stored = baked.posed(coat).positions;
  std::vector<float> slides(rest.size());
  float resized = 0;
  for (const BakedScene::Clip& clip : baked.clips) {
    const std::vector<float>& times = clip.nodes[0].rotation.times;
    for (int frame = 1; frame < count(times); frame += 5) {
      for (int n = 0; n < count(clip.nodes); ++n)
        baked.nodes[n].local = {clip.nodes[n].translation.values[frame], clip.nodes[n].rotation.values[frame],
                                clip.nodes[n].scale.values[frame]};
      const std::vector<Vec3> now = baked.posed(coat).positions;
      const std::vector<Placement> truth = placed(horse, {clip.name, -1, times[frame]});
      for (int f = 0, root = 0; f < count(rest); ++f, root += each) {
        slides[f] = std::max(slides[f], distance(now[root], truth[f].position));
        const int tip = root + each - 2;
        resized = std::max(resized, std::abs(distance(now[root], now[tip]) / distance(stored[root], stored[tip]) - 1));
      }
    }
  }
  std::ranges::sort(slides);
  CHECK(slides[count(slides) * 95 / 100] <= 0.005F * horse.scene->size());
  CHECK(resized <= 0.15F);
}
