#include "io/project/project_file.h"
#include "tests/io/same_motion.h"

TEST_CASE("Exports move as the scene does when they are read back", "[files]") {
  const std::string name = GENERATE("out.glb", "out.gltf", "out.fbx");
  const Snapshot original = GENERATE(true, false) ? sausage() : hawk();
  CAPTURE(name, original.scene->nodes.size());
  const TemporaryFolder folder;
  write(original, folder / name);
  check_same_motion(original, open_file(folder / name));
}

TEST_CASE("FBX and OBJ keep polygons, shared vertices and their order", "[files]") {
  const std::string name = GENERATE("out.fbx", "out.obj");
  const TemporaryFolder folder;
  const Snapshot original = sausage();
  write(original, folder / name);
  const Mesh before = *original.document.setup.meshes[0].mesh,
             after = *open_file(folder / name).document.setup.meshes.at(0).mesh;
  CHECK(after.corner_vertices == before.corner_vertices);
  CHECK(largest_gap(after.positions, before.positions) < 1e-5F);
}

TEST_CASE("A project comes back equal", "[files]") {
  for (const Snapshot& snapshot : {sausage(), hawk()})
    CHECK(read_project(write_project(snapshot.document)) == snapshot.document);
}

TEST_CASE("A truncated file is refused by name", "[files]") {
  const std::string name = GENERATE("in.pinion", "in.glb", "in.fbx");
  const TemporaryFolder folder;
  write(sausage(), folder / name);
  const std::string whole = read_file(folder / name);
  Dice dice(6);
  for (int trial = 0; trial < 12; ++trial) {
    write_file(folder / name, whole.substr(0, dice.below(count(whole) * 9 / 10)));
    REQUIRE_THROWS_WITH(open_file(folder / name), Contains(name));
  }
}
