#include "app/cli/command_line.h"

#include <sstream>

#include "core/image.h"
#include "tests/support/testing.h"

namespace {

struct Result {
  int status;
  std::string out;
  std::string errors;
};

Result run(const std::vector<std::string>& arguments) {
  std::ostringstream out, errors;
  const int status = run_command_line(arguments, {out, errors},
                                      [&](const EditorStart& start) { return out << "editor " << start.file, 0; });
  return {status, out.str(), errors.str()};
}

}  // namespace

TEST_CASE("Help, version and wrong usage", "[cli]") {
  CHECK_THAT(run({"--help"}).out, Contains("wing") && Contains("render"));
  CHECK_THAT(run({"--version"}).out, Contains("Pinion"));
  CHECK(run({"bird.glb"}).out == "editor bird.glb");
  CHECK(run({"wign"}).status == 2);
  CHECK(run({"export", "a.glb"}).status == 2);
  const Result bad_setting = run({"example", "hawk", "-o", "a.glb", "--set", "wing.primary.count=500"});
  CHECK(bad_setting.status == 2);
  CHECK_THAT(bad_setting.errors, Contains("wing.primary.count"));
}

TEST_CASE("Bad input gives one line that names the file, and leaves the old output", "[cli]") {
  const TemporaryFolder folder;
  const std::string name = GENERATE("missing.glb", "empty.glb", "notes.txt", "broken.fbx");
  write_file(folder / "empty.glb", ""), write_file(folder / "notes.txt", "hello"),
      write_file(folder / "broken.fbx", "Kaydara FBX Binary  ");
  write_file(folder / "out.glb", "earlier");
  const Result result = run({"export", folder / name, "-o", folder / "out.glb"});
  CHECK(result.status == 1);
  CHECK_THAT(result.errors, Contains(name));
  CHECK(std::ranges::count(result.errors, '\n') == 1);
  CHECK(read_file(folder / "out.glb") == "earlier");
}

TEST_CASE("If one output cannot be written, none is", "[cli]") {
  const TemporaryFolder folder;
  const Result result = run({"example", "hawk", "-o", folder / "good.pinion", "-o", folder / "nowhere/bad.fbx"});
  CHECK(result.status == 1);
  CHECK_THAT(result.errors, Contains("bad.fbx"));
  CHECK(folder.file_count() == 0);
}

TEST_CASE("Wings take settings, changed feathers and a flight path", "[cli]") {
  const TemporaryFolder folder;

  REQUIRE(run({"example", "hawk", "-o", folder / "hawk.pinion", "--set", "wing.primary.count=8"}).status == 0);
  write({document_of(tube(4, 4, 1, 0.05F))}, folder / "quill.obj");
  const Result result = run({"wing", folder / "hawk.pinion", "-o", folder / "out.pinion", "--path", "0,0,0 0,1,4 3,1,6",
                             "--feather", "alula=" + (folder / "quill.obj").string(), "--scale-feather",
                             "primary_02_L=1.2", "--remove-feather", "primary_03_R"});
  REQUIRE(result.status == 0);
  const std::string info = run({"info", folder / "out.pinion", "--json"}).out;
  CHECK_THAT(info, Contains("\"flight\"") && Contains("wing_primary_08_1_L") && Contains("wing_primary_03_1_L"));
  CHECK_THAT(info, !Contains("wing_primary_09_1_L") && !Contains("wing_primary_03_1_R"));
}

TEST_CASE("Binding, checking and rendering need no display", "[cli]") {
  const TemporaryFolder folder;
  write(sausage(), folder / "in.glb");
  REQUIRE(run({"bind", folder / "in.glb", "-o", folder / "out.pinion", "--save-weights", folder / "skin.pinionweights"})
              .status == 0);
  CHECK(run({"bind", folder / "in.glb", "-o", folder / "again.pinion", "--weights", folder / "skin.pinionweights"})
            .status == 0);
  CHECK(run({"check", folder / "out.pinion"}).status == 0);
  std::vector<Pixels> pictures;
  for (const char* time : {"0", "1"}) {
    REQUIRE(run({"render", folder / "out.pinion", "--clip", "bend", "--time", time, "--size", "64x48", "-o",
                 folder / "out.png"})
                .status == 0);
    pictures.push_back(decode_image(read_file(folder / "out.png"), "out.png"));
  }
  CHECK(pictures[0].width == 64);
  CHECK(pictures[0].rgba != pictures[1].rgba);
}
