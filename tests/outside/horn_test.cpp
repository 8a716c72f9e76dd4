#include "tests/outside/horn.h"

#include "tests/cli/run.h"

namespace {

float horn_length(const Snapshot& snapshot) {
  const MeshItem* horn = find_by_name(snapshot.scene->meshes, "horn");
  REQUIRE(horn != nullptr);
  const std::vector<Vec3>& corners = horn->mesh->positions;
  return distance(corners[2], (corners[0] + corners[1]) / 2.F);
}

}  // namespace

TEST_CASE("A feature from outside the tree is scripted, saved, undone, merged and exported", "[features]") {
  add_feature_kind(horn_kind());
  const TemporaryFolder folder;
  write(sausage(), folder / "in.pinion");

  CHECK_THAT(must_run({"commands"}), Contains("add_horn"));
  CHECK_THAT(must_run({"settings"}), Contains("horn.length"));
  must_run({"do", folder / "in.pinion", "add_horn", "joint=j3", "horn.length=2", "-o", folder / "horned.pinion", "-o",
            folder / "horned.glb"});
  const Snapshot saved = open_file(folder / "horned.pinion");
  CHECK(first<Horn>(saved.document).joint == "j3");
  CHECK(horn_length(saved) == Approx(2));
  CHECK(horn_length(open_file(folder / "horned.glb")) == Approx(2));

  Workspace history(saved);
  Snapshot longer = saved;
  perform(longer, "set", {"horn.length=3"});
  history.push("Set", longer);
  CHECK(horn_length(history.now()) == Approx(3));
  history.go_to(0);
  CHECK(horn_length(history.now()) == Approx(2));

  Snapshot pair = sausage();
  perform(pair, "import", {"model=" + (folder / "horned.pinion").string()});
  CHECK(first<Horn>(pair.document).joint.ends_with(":j3"));

  Snapshot frozen = saved;
  perform(frozen, "freeze", {"feature=horn"});
  CHECK(frozen.document.setup.features.empty());
  CHECK(horn_length(frozen) == Approx(2));
}
