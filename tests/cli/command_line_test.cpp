#include "tests/cli/run.h"

#include <nlohmann/json.hpp>
#include <sstream>

#include "core/image.h"
#include "io/fbx/record.h"
#include "rig/gait/gait_feature.h"
#include "tests/support/crowd_measures.h"
#include "tests/support/testing.h"
#include "tests/support/walk_measures.h"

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
  write_file(folder / "empty.glb", "");
  write_file(folder / "notes.txt", "hello");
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

TEST_CASE("Walks and swarms take their options, and name bad ones", "[cli]") {
  const TemporaryFolder folder;
  write(spider(), folder / "spider.pinion");
  write({document_of(rolling_ground(30, 2, 0.02F))}, folder / "hills.obj");
  const auto with = [&](const std::string& command, std::vector<std::string> more) {
    more.insert(more.begin(),
                {command, folder / "spider.pinion", "--terrain", folder / "hills.obj", "-o", folder / "out.pinion"});
    return run(more);
  };
  REQUIRE(with("walk", {"--path", "0,0,0 0.1,0,0.1 0.2,0,0.1", "--pause", "2=1", "--face", "2=90", "--cycle",
                        "in_place", "--bake"})
              .status == 0);
  CHECK_THAT(run({"info", folder / "out.pinion"}).out,
             Contains("ground_") && Contains("walk_baked") && Contains("walk_cycle"));
  CHECK(run({"check", folder / "out.pinion"}).status == 0);
  CHECK(run({"walk", folder / "out.pinion", "--trace", "walk_baked:hips:0,2,0.25", "-o", folder / "traced.pinion"})
            .status == 0);
  CHECK(count(last<Walking>(open_file(folder / "traced.pinion").document).route) > 5);
  CHECK_THAT(with("walk", {"--path", "0,0,0"}).errors, Contains("only one point"));
  CHECK_THAT(with("walk", {"--path", "0,0,0 50,0,0"}).errors, Contains("from the terrain"));
  CHECK_THAT(with("walk", {"--path", "0,0,0 0,0,0.2", "--pause", "3=1"}).errors, Contains("no point 3"));
  REQUIRE(with("swarm", {"--count", "5", "--seconds", "2", "--seek", "0.5,0,0.5,0.1", "--release", "2", "--set",
                         "gait.pattern=wave"})
              .status == 0);
  CHECK(open_file(folder / "out.pinion").scene->products.all<PlannedWalk>().size() == 1);
}

TEST_CASE("Shards of a crowd write the same bytes as one run", "[cli]") {
  const TemporaryFolder folder;
  write(man(), folder / "man.pinion");
  const std::string format = GENERATE(".glb", ".fbx");
  const std::vector<std::string> common{"crowd",     folder / "man.pinion", "--count",  "5", "--seed", "9",
                                        "--palette", "shirt=1,0,0 0,0,1",   "--remove", "4", "-o"};
  const auto into = [&](const std::string& name, const std::vector<std::string>& more) {
    std::vector<std::string> arguments = common;
    arguments.push_back(folder / name);
    append(arguments, more);
    return run(arguments);
  };
  REQUIRE(into("whole/{}" + format, {}).status == 0);
  for (const char* shard : {"2/3", "0/3", "1/3"}) REQUIRE(into("split/{}" + format, {"--shard", shard}).status == 0);
  int files = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder / "split")) {
    CHECK(read_file(entry.path()) == read_file(folder / "whole" / entry.path().filename()));
    ++files;
  }
  CHECK(files == 5);
  CHECK_THAT(read_file(folder / "whole/manifest.json"), Contains("man_005" + format) && !Contains("man_004"));
  CHECK_THAT(into("split/{}.glb", {"--shard", "3/3"}).errors, Contains("--shard"));
  CHECK_THAT(into("one.glb", {"--bounds", "size=0.2,0.1"}).errors, Contains("lower bound of 'size'"));
  CHECK_THAT(into("one.glb", {"--bounds", "sise=0,0.1"}).errors, Contains("no trait 'sise'"));
  if (format != ".fbx") return;

  const fbx::Record file = fbx::parse(read_file(folder / "whole/man_001.fbx"));
  for (const fbx::Record& model : file.child("Objects").children) {
    for (const fbx::Record& property : model.child("Properties70").children) {
      if (property.text(0) == "Lcl Rotation")
        REQUIRE(std::ranges::all_of(property.numbers(), [](double angle) { return std::abs(angle) < 1e-3; }));
    }
  }
}

TEST_CASE("An engine can rebuild a member from the shared character and the table", "[cli]") {
  const TemporaryFolder folder;
  write(man(), folder / "man.pinion");
  REQUIRE(run({"crowd", folder / "man.pinion", "--count", "2", "--table", folder / "table.json", "-o",
               folder / "shared.glb", "-o", folder / "{}.glb"})
              .status == 0);
  const auto entry = nlohmann::json::parse(read_file(folder / "table.json"))["members"][1];
  Snapshot shared = open_file(folder / "shared.glb");
  const Snapshot member = open_file(folder / "man_002.glb");
  for (const auto& [trait, weight] : entry["shape_weights"].items())
    shared.document.values[{shared.scene->meshes[0].id, "shape_" + trait}] = weight;
  std::vector<Vec3> rebuilt = surface_of(shared).positions;
  for (Vec3& point : rebuilt) point *= entry["size"].get<float>();
  CHECK(largest_gap(rebuilt, surface_of(member).positions) < 1e-4F);
  const auto& offset = entry["joint_offsets"]["shin_L"];
  CHECK(distance((find_by_name(shared.scene->nodes, "shin_L")->rest.translation +
                  Vec3(offset[0].get<float>(), offset[1].get<float>(), offset[2].get<float>())) *
                     entry["size"].get<float>(),
                 find_by_name(member.scene->nodes, "shin_L")->rest.translation) < 1e-5F);
}
