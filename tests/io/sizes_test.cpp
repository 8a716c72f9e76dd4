#include "rig/examples/examples.h"
#include "rig/framework/check/check.h"
#include "tests/io/gltf_text.h"
#include "tests/io/same_motion.h"
#include "tests/support/crowd_measures.h"

namespace {

double megabytes_as(const Snapshot& snapshot, const std::string& name) {
  const TemporaryFolder folder;
  write(snapshot, folder / name);
  return static_cast<double>(file_size(folder / name)) / 1e6;
}

Snapshot flock_of(Snapshot bird, const Texts& settings) {
  perform(bird, "add_swarm", settings);
  return bird;
}

int position_arrays(const Snapshot& snapshot) {
  const GltfText file(snapshot);
  std::set<int> accessors;
  for (const nlohmann::json& mesh : file.json["meshes"]) {
    for (const nlohmann::json& primitive : mesh["primitives"])
      accessors.insert(primitive["attributes"]["POSITION"].get<int>());
  }
  return count(accessors);
}

}  // namespace

TEST_CASE("The hawk's files stay at their size", "[exports][sizes]") {
  const Snapshot example{make_example("hawk")};
  CHECK(megabytes_as(example, "hawk.glb") <= 6.7);
  CHECK(megabytes_as(example, "hawk.fbx") <= 17.5);
}

TEST_CASE("A feather's second joint only turns", "[exports][sizes]") {
  Notes notes;
  const BakedScene baked = bake(hawk().document, *hawk().scene, {}, notes);
  const auto hinge = static_cast<int>(find_by_name(baked.nodes, "wing_primary_03_2_L") - baked.nodes.data());
  for (const BakedScene::Clip& clip : baked.clips) {
    CHECK_FALSE(clip.nodes.at(hinge).rotation.times.empty());
    CHECK(clip.nodes.at(hinge).translation.times.empty());
    CHECK(clip.nodes.at(hinge).scale.times.empty());
  }
}

TEST_CASE("A default flock of thirty gulls is at most 30 MB of glTF", "[exports][sizes][models]") {
  SKIP_WITHOUT_MODELS();
  Snapshot gull = open_model("creatures/bird.glb");
  perform(gull, "add_wings");
  const Snapshot flock = flock_of(gull, {});
  REQUIRE(count(instances_in(flock).members) == 30);
  CHECK(megabytes_as(flock, "flock.glb") <= 30);
}

TEST_CASE("Members share their meshes in glTF, and stand alike in both formats", "[exports][sizes]") {
  const Snapshot flock = flock_of(hawk(), {"swarm.count=3", "swarm.seconds=0.5"});
  const Snapshot alone = flock_of(hawk(), {"swarm.count=1", "swarm.seconds=0.5"});
  CHECK(position_arrays(flock) == position_arrays(alone));
  check_same_motion(round_trip(flock, "out.glb"), round_trip(flock, "out.fbx"));
}

TEST_CASE("A flock that is too large for one file is refused, and fits as instances", "[exports][sizes]") {
  const Snapshot flock = flock_of(hawk(), {"swarm.count=1000", "swarm.seconds=0.1"});
  const TemporaryFolder folder;
  CHECK_THROWS_WITH(write(flock, folder / "flock.fbx"), Contains("GB") && Contains(".instances"));
  CHECK(folder.file_count() == 0);
  write(flock, folder / "flock.instances");
  CHECK(nlohmann::json::parse(read_file(folder / "flock.instances/instances.json"))["members"].size() == 1000);
}

TEST_CASE("Instances are written only of members, and not among other files", "[exports][sizes]") {
  const TemporaryFolder folder;
  CHECK_THROWS_WITH(write(sausage(), folder / "none.instances"), Contains("none.instances") && Contains("no member"));
  CHECK(folder.file_count() == 0);
  create_directories(folder / "mine.instances");
  write_file(folder / "mine.instances/parts.glb", "mine");
  CHECK_THROWS_WITH(write(crowd_of(man(), {{"crowd.count", 2.0}}), folder / "mine.instances"),
                    Contains("holds no instances"));
  CHECK(read_file(folder / "mine.instances/parts.glb") == "mine");
}
