#include "rig/framework/bake/bake.h"
#include "tests/scene/scenes.h"

namespace {

// Every vertex that an export would show at that moment, mesh by mesh.
std::map<std::string, std::vector<Vec3>> exported_at(const Snapshot& snapshot, const std::string& clip, float seconds) {
  Notes notes;
  const BakedScene baked = bake(snapshot.document, *snapshot.scene, {clip, seconds}, notes);
  std::map<std::string, std::vector<Vec3>> meshes;
  for (const BakedScene::Mesh& mesh : baked.meshes) meshes[mesh.name] = baked.posed(mesh).positions;
  return meshes;
}

// Gives it frozen, saved and opened again.
Snapshot frozen_alike(const Snapshot& live, const std::string& feature, const Texts& clips) {
  Snapshot frozen = live;
  perform(frozen, "freeze", {"feature=" + feature});
  const TemporaryFolder folder;
  write(frozen, folder / "frozen.pinion");
  frozen = open_file(folder / "frozen.pinion");
  for (const std::string& clip : clips) {
    for (const float seconds : {0.F, 0.2F, 1.F}) {
      const auto before = exported_at(live, clip, seconds);
      const auto after = exported_at(frozen, clip, seconds);
      CAPTURE(feature, clip, seconds);
      REQUIRE(count(after) == count(before));
      for (const auto& [name, positions] : before) {
        CAPTURE(name);
        CHECK(largest_gap(after.at(name), positions) < 5e-4F * live.scene->size());
      }
    }
  }
  return frozen;
}

}  // namespace

TEST_CASE("Frozen wings move as they did, and the body keeps its controls", "[freeze]") {
  Snapshot bird = hawk();
  perform(bird, "add_keys", {"clip=own", "channel=wings_ctl.fold", "keys=0,0 1,7"});
  const Snapshot frozen = frozen_alike(bird, "wing", {"fold", "flap", "own"});
  CHECK(kinds_in(frozen) == Texts{"body"});
  CHECK(clip_of(frozen, "flap").generated.empty());
  CHECK(clip_of(frozen, "flap").loops);
  CHECK(find_by_name(frozen.scene->nodes, "head_fk") != nullptr);
  CHECK(find_by_name(*frozen.document.setup.nodes, "wing_primary_03_1_L") != nullptr);
}

TEST_CASE("A frozen body takes what is built on it along", "[freeze]") {
  Snapshot bird = hawk();
  perform(bird, "add_keys", {"clip=own", "channel=leg_1_L_ik.ty", "keys=0,0 1,0.04"});
  const Snapshot frozen = frozen_alike(bird, "body", {"flap", "own"});
  CHECK(frozen.document.setup.features.empty());
  CHECK(std::ranges::count(frozen.scene->nodes, NodeKind::control, &Node::kind) == 0);
}

TEST_CASE("A frozen walk moves as it did", "[freeze]") {
  CHECK(kinds_in(frozen_alike(walking_spider(), "gait", {"walk"})) == Texts{"body"});
}

TEST_CASE("A frozen coat moves as it did", "[freeze]") {
  Snapshot coated = sausage();
  perform(coated, "add_coat", {"coat.count=60"});
  perform(coated, "add_keys", {"clip=bend", "channel=coat_ctl.raise", "keys=0,0 1,0.8"});
  CHECK(frozen_alike(coated, "coat", {"bend"}).document.setup.features.empty());
}

TEST_CASE("Frozen cloth moves as it did", "[freeze]") {
  Snapshot curtain{document_of(sheet(8, 1))};
  perform(curtain, "add_cloth", {"cloth.seconds=1", "cloth.wind=0,0,2"});
  CHECK(frozen_alike(curtain, "cloth", {"cloth"}).document.setup.features.empty());
}

TEST_CASE("A frozen swarm's members take their creature's place", "[freeze]") {
  Snapshot spiders = walking_spider();
  perform(spiders, "add_swarm", {"swarm.count=3", "swarm.seconds=1"});
  const Snapshot frozen = frozen_alike(spiders, "swarm", {"swarm"});
  CHECK(frozen.document.setup.features.empty());
  CHECK(count(creatures_of(frozen.document)) >= 1);
}

TEST_CASE("A camera has nothing to freeze", "[freeze]") {
  Snapshot staged = sausage();
  perform(staged, "add_camera");
  CHECK_THROWS_WITH(perform(staged, "freeze", {"feature=camera"}), Contains("no mesh or joint"));
}
