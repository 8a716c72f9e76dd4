#include "core/mesh/surface_query.h"
#include "rig/framework/check/check.h"
#include "rig/gait/gait_feature.h"
#include "tests/cli/run.h"
#include "tests/io/same_motion.h"
#include "tests/support/coat_measures.h"
#include "tests/support/crowd_measures.h"
#include "tests/support/walk_measures.h"

// Whole jobs, each from a real model to an export that is read back.
namespace {

class Desk {
 public:
  explicit Desk(const std::string& model) : input_(model_path("creatures/" + model)) {}

  // Each command goes on from the last one's project.
  Desk& then(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin() + 1,
                     {std::exchange(input_, folder_ / "work.pinion"), "-o", folder_ / "work.pinion"});
    must_run(arguments);
    return *this;
  }

  Snapshot project() const { return open_file(input_); }

  // The glTF, once the FBX is known to move as it does.
  Snapshot exported(const std::string& clip = "") const {
    must_run({"export", input_, "--clip", clip, "-o", folder_ / "out.glb", "-o", folder_ / "out.fbx"});
    const Snapshot gltf = open_file(folder_ / "out.glb");
    check_same_motion(gltf, open_file(folder_ / "out.fbx"));
    return gltf;
  }

 private:
  TemporaryFolder folder_;
  std::string input_;
};

// Each posed mesh whose name has that in it.
std::vector<TriangleMesh> meshes_called(const Snapshot& model, const std::string& part, const Cursor& cursor) {
  Pose pose = pose_of(model, cursor);
  const std::vector<DeformedMesh> meshes = deform_all(*model.scene, pose);
  std::vector<TriangleMesh> found;
  for (int m = 0; m < count(meshes); ++m) {
    if (model.scene->meshes[m].name.contains(part))
      found.push_back({meshes[m].positions, model.scene->rig().meshes[m].deformer->split().triangles});
  }
  return found;
}

float span_of(const Snapshot& model, const Cursor& cursor) {
  Box box;
  for (const TriangleMesh& wing : meshes_called(model, "feathers", cursor)) {
    for (const Vec3 at : wing.positions) box.add(at);
  }
  return box.extent().x;
}

// The share of a coat's vertices that are within a hundredth of the skin's size of it.
float share_on_skin(const TriangleMesh& coat, const TriangleMesh& skin) {
  const SurfaceQuery surface(skin);
  const float near = 0.01F * bounds_of(skin.positions).diagonal();
  const auto touching =
      std::ranges::count_if(coat.positions, [&](Vec3 at) { return surface.nearest(at, near).has_value(); });
  return static_cast<float>(touching) / static_cast<float>(count(coat.positions));
}

}  // namespace

TEST_CASE("A bare bird is rigged and feathered", "[jobs][models]") {
  SKIP_WITHOUT_MODELS();
  Desk desk("bird.glb");
  const Snapshot project = desk.then({"wing"}).project(), bird = desk.exported();
  check_same_motion(project, bird);
  CHECK(check(project.document, *project.scene).empty());
  CHECK(span_of(bird, {"fold", -1, 2}) < 0.3F * span_of(bird, {"glide"}));
}

TEST_CASE("A dragon is coated", "[jobs][models]") {
  SKIP_WITHOUT_MODELS();
  Desk desk("dragon_rigged.glb");
  const Snapshot project = desk.then({"anchor", "--count", "300", "--set", "coat.kind=scale"}).project();
  const Clip clip = project.document.clips.at(0);
  const Snapshot dragon = desk.exported(clip.name);
  const Cursor midway{clip.name, -1, clip.seconds / 2};
  const SurfaceQuery coat(meshes_called(dragon, "coat", midway).at(0));
  const std::vector<Placement> scales = placed(project, midway);
  CHECK(count(scales) == 300);
  for (const Placement& scale : scales) REQUIRE(coat.nearest(scale.position, 1e-4F * project.scene->size()));
}

TEST_CASE("A bare spider is rigged, and walks the room", "[jobs][models]") {
  SKIP_WITHOUT_MODELS();
  Desk desk("spider.glb");
  desk.then({"rig", "--template", "spider"})
      .then({"walk", "--terrain", model_path("terrain/room.obj"), "--path", "0,0,3 0,0,8 0,5,8"});
  const Snapshot project = desk.project(), walker = desk.exported();
  const FeetFigures feet = measure_feet(project);
  CHECK(feet.slip <= 0.001F);
  CHECK(feet.fewest_down >= 3);
  CHECK(distance(feet.end, last<Walking>(project.document).route.back().place) < 0.1F * project.scene->size());
  CHECK(shape_gap(surface_of(project, {"walk", -1, 2}), surface_of(walker, {"walk", -1, 2})) < 1e-4F);
}

TEST_CASE("A human becomes a crowd", "[jobs][models]") {
  SKIP_WITHOUT_MODELS();
  Desk desk("human_rigged.glb");
  const Snapshot project = desk.then({"crowd", "--count", "4"}).project(), crowd = desk.exported("crowd");
  CHECK(pair_distances(instances_in(project)).front() >= 0.002F);
  CHECK(count(crowd.scene->meshes) == 4 * count(project.document.setup.meshes));
}

TEST_CASE("A varied flock of feathered birds flies", "[jobs][models]") {
  SKIP_WITHOUT_MODELS();
  Desk desk("bird.glb");
  desk.then({"wing", "--max-joints", "80"})
      .then({"crowd", "--count", "3"})
      .then({"swarm", "--count", "3", "--seconds", "2"});
  const Snapshot project = desk.project(), flock = desk.exported("crowd");
  CHECK(pair_distances(instances_in(project)).front() >= 0.002F);
  const auto first = meshes_called(flock, "feathers", {"crowd"}),
             last = meshes_called(flock, "feathers", {"crowd", -1, 2});
  REQUIRE(count(first) >= 3);
  for (int m = 0; m < count(first); ++m) {
    const Box before = bounds_of(first[m].positions), after = bounds_of(last[m].positions);
    CHECK(distance(before.centre(), after.centre()) > project.scene->size());
    CHECK(distance(before.extent(), after.extent()) > 0.01F * before.diagonal());
  }
}

TEST_CASE("Every member of a crowd wears the coat", "[jobs][models]") {
  SKIP_WITHOUT_MODELS();
  Desk desk("fox.glb");
  const Snapshot fox = desk.then({"anchor", "--count", "200", "--set", "coat.kind=fur"}).exported("Walk");
  const float usual = share_on_skin(meshes_called(fox, "coat", {}).at(0), surface_of(desk.project()));
  REQUIRE(usual > 0.03F);
  const Snapshot pack = desk.then({"crowd", "--count", "3"}).exported("crowd");
  const Cursor cursor{"crowd", -1, 0.5F};
  const auto coats = meshes_called(pack, "coat", cursor);
  REQUIRE(count(coats) == 3);
  const auto skins = meshes_called(pack, "_" + desk.project().document.setup.meshes[0].name, cursor);
  for (int member = 0; member < 3; ++member) {
    const TriangleMesh& skin = skins.at(member * count(skins) / 3);
    CHECK(share_on_skin(coats[member], skin) == Approx(usual).epsilon(0.25));
  }
}

TEST_CASE("A winged horse walks, and folds its wings as it goes", "[jobs][models]") {
  SKIP_WITHOUT_MODELS();
  Desk desk("horse_rigged.glb");
  desk.then({"wing"}).then({"walk"}).then({"stage", "--key", "walk:wings_ctl:fold=0,0 1,0 3,10"});
  const Snapshot project = desk.project(), horse = desk.exported("walk");
  CHECK(measure_feet(project).slip <= 0.001F);
  CHECK(span_of(horse, {"walk", -1, 3}) < 0.4F * span_of(horse, {"walk", -1, 1}));
  CHECK(shape_gap(surface_of(project, {"walk", -1, 2}), surface_of(horse, {"walk", -1, 2})) < 1e-4F);
}
