#include "app/render/write_pictures.h"
#include "core/progress.h"
#include "io/fbx/record.h"
#include "io/pictures/picture_files.h"
#include "io/system.h"
#include "rig/stage/stage.h"
#include "rig/stage/stage_edits.h"
#include "tests/cli/run.h"
#include "tests/io/gltf_text.h"

namespace {

// "shot.pinion": two sausages, a lamp, and a camera that moves and zooms, in a shot of six frames.
std::string staged_in(const TemporaryFolder& folder) {
  write(sausage(), folder / "in.glb");
  must_run({"stage",    folder / "in.glb",
            "--add",    folder / "in.glb",
            "--at",     "1,0,0",
            "--camera", "main",
            "--light",  "lamp",
            "--with",   "main:place=0,2,9",
            "--with",   "main:target=0,1,0",
            "--key",    "move:main_ctl:tx=0,0 1,3",
            "--key",    "move:main_ctl:focal_length=0,50 1,25",
            "--shot",   "one=main,10,15,bend,move",
            "--set",    "render.samples=1",
            "--set",    "render.shadow_size=64",
            "-o",       folder / "shot.pinion"});
  return folder / "shot.pinion";
}

std::set<std::string> files_in(const FilePath& folder) {
  std::set<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) names.insert(entry.path().filename());
  return names;
}

// Of its video, as ffprobe counts them.
std::string size_and_frames(const FilePath& movie) {
  return run_program({"ffprobe", "-v", "error", "-count_frames", "-show_entries", "stream=width,height,nb_read_frames",
                      "-of", "csv=p=0", movie})
      .value_or(Finished())
      .said;
}

}  // namespace

TEST_CASE("Cameras export in both formats, and lights in glTF", "[shots]") {
  const TemporaryFolder folder;
  const Snapshot project = open_file(staged_in(folder));
  const Lens lens =
      lens_at(camera_named(project.document, "main"), *project.scene, pose_of(project, {"move", -1, 0.5F}));
  for (const char* name : {"out.glb", "out.fbx"}) {
    CHECK_THAT(must_run({"export", folder / "shot.pinion", "-o", folder / name}), Contains("zooms"));
    const Snapshot back = open_file(folder / name);
    CHECK(clip_named(back.document, *back.scene, "one").seconds == Approx(0.5));
  }
  CHECK_THAT(read_file(folder / "out.fbx"), Contains("d|FocalLength"));

  // Import keeps only the nodes that hold something. Blender compares the FBX camera with this one, in `readers`.
  GltfText text(project);
  text.json["meshes"].push_back(text.json["meshes"][0]);
  text.node("main")["mesh"] = count(text.json["meshes"]) - 1;
  const Snapshot back = text.open();
  const Mat4 world = world_of(back, back.scene->meshes.back().carrier, {"move", -1, 0.5F});
  CHECK(distance(origin_of(world), lens.aim.place) < 1e-4F);
  CHECK(distance(transform_vector(world, -kZ), lens.aim.forward()) < 1e-4F);
  CHECK(text.json["cameras"][0]["perspective"]["yfov"] == Approx(2 * std::atan(36 * 9 / 16.0 / 2 / 50)));
  CHECK(text.json["extensions"]["KHR_lights_punctual"]["lights"][0]["type"] == "spot");
  CHECK(text.node("lamp")["extensions"]["KHR_lights_punctual"]["light"] == 0);
}

TEST_CASE("Stills, passes, turntables, sheets and sequences are written as asked", "[shots]") {
  const TemporaryFolder folder, out;
  const std::string project = staged_in(folder);
  const auto render = [&](const std::string& name, std::vector<std::string> more) {
    append(more, std::vector<std::string>{"--size", "64x36", "-o", out / name});
    more.insert(more.begin(), {"render", project});
    return run(more);
  };
  REQUIRE(render("a_{}.png", {"--start", "100", "--step", "2", "--padding", "5"}).status == 0);
  REQUIRE(render("b_{}.png", {"--first", "14"}).status == 0);
  REQUIRE(render("c_{pass}.exr", {"--pass", "depth", "--pass", "colour"}).status == 0);
  REQUIRE(render("d_{}.png", {"--turntable", "2"}).status == 0);
  REQUIRE(render("e.png", {"--sheet", "4"}).status == 0);
  CHECK(files_in(out / "") == std::set<std::string>{"a_00100.png", "a_00102.png", "a_00104.png", "b_0014.png",
                                                    "b_0015.png", "c_colour.exr", "c_depth.exr", "d_0000.png",
                                                    "d_0001.png", "e.png"});
  const auto pixels = [&](const char* name) { return decode_image(read_file(out / name), name).rgba; };
  CHECK(pixels("a_00104.png") == pixels("b_0014.png"));
  CHECK(pixels("b_0015.png") != pixels("b_0014.png"));
  CHECK(pixels("d_0000.png") != pixels("d_0001.png"));
  CHECK(std::ranges::max(open_exr(out / "c_depth.exr").pixels, {}, [](Vec4 pixel) { return pixel.r; }).r ==
        Approx(9).margin(1));

  CHECK_THAT(render("f.png", {"--shot", "two"}).errors, Contains("no shot 'two'") && Contains("one"));
  CHECK_THAT(render("f.png", {"--pass", "ao", "--pass", "id"}).errors, Contains("{pass}"));
  CHECK_THAT(render("f_{}.png", {"--first", "40"}).errors, Contains("10 to 15"));
  CHECK_THAT(render("f.jpg", {}).errors, Contains("f.jpg"));
}

TEST_CASE("A sequence that was cancelled goes on where it stopped, unless the scene has changed", "[shots]") {
  const TemporaryFolder folder, out;
  Snapshot project = open_file(staged_in(folder));
  Notes notes;
  RenderRequest request{.width = 32, .height = 18};
  const auto render = [&] { write_pictures(project.document, *project.scene, request, {out / "{}.png"}, notes); };
  {
    Progress progress;
    const ProgressScope scope(progress);
    request.on_frame = [&](int done, int) { progress.cancelled = done == 2; };
    CHECK_THROWS_AS(render(), Cancelled);
  }
  CHECK(out.file_count() == 2);
  request.on_frame = [](int, int) {};
  render();
  CHECK(out.file_count() == 6);
  CHECK(std::exchange(notes, {}) == Notes{"2 of the 6 frames were there already"});
  project.document.settings["render.exposure"] = 1.0;
  render();
  CHECK(notes.empty());
}

TEST_CASE("Renumbering never overwrites a frame", "[shots]") {
  Dice dice(GENERATE(range(0, 20)));
  const TemporaryFolder folder;
  std::vector<std::string> frames;
  for (int number = dice.below(4); count(frames) < 8; number += 1 + dice.below(3))
    write_file(folder / fmt::format("f_{:02}.png", number), frames.emplace_back(std::to_string(number)));
  const int start = dice.below(8), step = 1 + dice.below(3);
  must_run({"renumber", folder / "f_{}.png", "--start", std::to_string(start), "--step", std::to_string(step),
            "--padding", "2"});
  for (int f = 0; f < count(frames); ++f)
    REQUIRE(read_file(folder / fmt::format("f_{:02}.png", start + f * step)) == frames[f]);

  write_file(folder / "g_0003.png", "another's");
  const std::set<std::string> before = files_in(folder / "");
  CHECK_THAT(run({"renumber", folder / "f_{}.png", "-o", folder / "g_{}.png"}).errors, Contains("g_0003.png"));
  CHECK(files_in(folder / "") == before);
  CHECK(count(before) == 9);
}

TEST_CASE("Without ffmpeg the frames are kept, and with it they become the movie", "[shots]") {
  const TemporaryFolder folder;
  const std::vector<std::string> arguments{"render", staged_in(folder),       "--size", "63x36",
                                           "-o",     folder / "100% shot.mp4"};
  const char* usual = std::getenv("PATH");
  const std::string path = usual != nullptr ? usual : "";
  setenv("PATH", (folder / "").c_str(), 1);
  const Result without = run(arguments);
  setenv("PATH", path.c_str(), 1);
  CHECK_THAT(without.errors, Contains("apt install ffmpeg"));
  CHECK(count(files_in(folder / "100% shot_frames")) == 6);
  CHECK_THAT(must_run(arguments), Contains("6 of the 6 frames were there already"));
  CHECK(size_and_frames(folder / "100% shot.mp4") == "64,36,6\n");
  CHECK_FALSE(exists(folder / "100% shot_frames"));
}

TEST_CASE("The bedroom renders to a movie with no display", "[shots]") {
  const TemporaryFolder folder;
  must_run({"example", "bedroom", "--set", "swarm.count=6", "-o", folder / "bedroom.pinion"});
  must_run({"render", folder / "bedroom.pinion", "--size", "160x90", "--samples", "1", "--step", "32", "-o",
            folder / "bedroom.mp4"});
  CHECK(size_and_frames(folder / "bedroom.mp4") == "160,90,3\n");
}

TEST_CASE("The player plays projects and exported files", "[player]") {
  const TemporaryFolder folder;
  const std::string project = staged_in(folder);
  for (const auto& [file, clip] : {std::pair<std::string, std::string>{project, "one"}, {folder / "in.glb", "bend"}})
    CHECK(std::stoi(must_run({"play", file, "--clip", clip, "--once"})) > 0);
  CHECK_THAT(run({"play", project, "--clip", "nothing", "--once"}).errors, Contains("nothing"));
}
