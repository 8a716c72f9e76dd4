#include <nlohmann/json.hpp>

#include "rig/framework/bake/bake.h"
#include "rig/gait/gait_feature.h"
#include "rig/wing/wing.h"
#include "tests/cli/run.h"
#include "tests/io/same_motion.h"
#include "tests/scene/scenes.h"

namespace {

// Two birds with different beats, and a spider on a path.
std::string aviary_in(const TemporaryFolder& folder) {
  Snapshot slow = hawk();
  perform(slow, "set", {"wing.flap.rate=1.5"});
  must_run({"stage", saved_as(hawk(), folder, "quick"), "--add", saved_as(slow, folder, "slow"), "--at", "2, 0, 0",
            "--add", saved_as(walking_spider(), folder, "spider"), "-o", folder / "aviary.pinion"});
  return folder / "aviary.pinion";
}

float pop_where_it_repeats(const Snapshot& snapshot, const std::string& clip) {
  return largest_gap(surface_of(snapshot, {clip, -1, 0}).positions,
                     surface_of(snapshot, {clip, -1, clip_of(snapshot, clip).seconds}).positions);
}

}  // namespace

TEST_CASE("An imported creature stands beside one that it would be in, and a bare mesh stays", "[creatures]") {
  const TemporaryFolder folder;
  const auto span_of = [](const Snapshot& snapshot) { return bounds_of(surface_of(snapshot).positions).extent().x; };
  const std::string model = "model=" + saved_as(hawk(), folder, "other");
  Snapshot row = hawk();
  for (const float birds : {2.F, 3.F}) {
    perform(row, "import", {model});
    CHECK(span_of(row) > birds * span_of(hawk()));
    CHECK(span_of(row) < (birds + 0.5F) * span_of(hawk()));
  }
  Snapshot stacked = hawk();
  perform(stacked, "import", {model, "at=0,0,0"});
  write(hawk(), folder / "bare.obj");
  perform(stacked, "import", {"model=" + (folder / "bare.obj").string()});
  CHECK(span_of(stacked) == Approx(span_of(hawk())));
}

TEST_CASE("Each creature of a scene has its own clips, and each loops truly", "[creatures]") {
  const TemporaryFolder folder;
  const Snapshot aviary = open_file(aviary_in(folder));
  CHECK(names_in_words(creatures_of(aviary.document)) == "quick, slow, spider");
  CHECK(clip_of(aviary, "quick_flap").seconds == Approx(12.F / 30));
  CHECK(clip_of(aviary, "slow_flap").seconds == Approx(20.F / 30));
  CHECK(clip_of(aviary, "walk").seconds == clip_of(walking_spider(), "walk").seconds);
  // By the name that they share they play together, until their beats meet again.
  CHECK(clip_of(aviary, "flap").seconds == Approx(2));
  for (const char* clip : {"quick_flap", "slow_flap", "flap"}) CHECK(pop_where_it_repeats(aviary, clip) < 2e-3F);
  const Id wrist = "body/wing_wrist_L";
  CHECK(distance(place_of(aviary, wrist, {"flap", -1, 1.3F}), place_of(hawk(), wrist, {"flap", -1, 0.1F})) < 1e-4F);
  CHECK(place_of(aviary, wrist, {"slow_flap", -1, 0.3F}) == place_of(aviary, wrist));
}

TEST_CASE("A creature's exported clips leave the others alone", "[creatures]") {
  const TemporaryFolder folder;
  Snapshot pair = hawk();
  perform(pair, "import", {"model=" + saved_as(walking_spider(), folder, "spider")});
  Notes notes;
  const BakedScene baked = bake(pair.document, *pair.scene, {}, notes);
  const auto keyed_feathers = [&](const char* name) {
    const BakedScene::Clip& clip = *find_by_name(baked.clips, name);
    int keyed = 0;
    for (int n = 0; n < count(clip.nodes); ++n)
      keyed += baked.nodes[n].feather && !clip.nodes[n].rotation.times.empty() ? 1 : 0;
    return keyed;
  };
  CHECK(keyed_feathers("flap") > 600);
  CHECK(keyed_feathers("walk") == 0);
  const Snapshot exported = round_trip(pair, GENERATE("out.glb", "out.fbx"));
  for (const Cursor& at : {Cursor{"flap", -1, 0.1F}, Cursor{"walk", -1, 0.5F}})
    CHECK(shape_gap(surface_of(pair, at), surface_of(exported, at)) < 2e-3F);
}

TEST_CASE("A command that several creatures would do for asks which", "[creatures]") {
  const TemporaryFolder folder;
  const std::string aviary = aviary_in(folder);
  const std::string out = folder / "out.pinion";
  for (const std::vector<std::string>& words :
       {Texts{"walk"}, {"wing"}, {"rig", "--template", "bird"}, {"anchor", "--count", "9"}}) {
    std::vector<std::string> arguments = words;
    append(arguments, Texts{aviary, "-o", out});
    const Result result = run(arguments);
    CHECK(result.status == 2);
    CHECK_THAT(result.errors, Contains("quick, slow, spider"));
  }
  CHECK(run({"do", aviary, "fit_arms", "-o", out}).status == 2);
  CHECK_THAT(run({"info", aviary, "--creature", "owl"}).errors, Contains("no creature 'owl'"));

  must_run({"wing", aviary, "--creature", "slow", "--set", "wing.flap.rate=1", "-o", out});
  CHECK(clip_of(open_file(out), "slow_flap").seconds == Approx(1));
  CHECK(clip_of(open_file(out), "quick_flap").seconds == Approx(12.F / 30));
  // Only the spider has a walk, so it needs no naming.
  must_run({"do", aviary, "gait_set_path", "points=0, 0, 0  0.1, 0, 0.1", "-o", out});
  CHECK(count(first<Walking>(open_file(out).document).route) == 2);
  // A second creature's controls go by their plain names.
  must_run({"do", aviary, "set_channel", "channel=wings_ctl.fold", "value=4", "--creature", "slow", "-o", out});
  const Document folded = open_file(out).document;
  CHECK(folded.values.at({wing_control_id(last<Wings>(folded), Side::centre), "fold"}) == 4);
}

TEST_CASE("One creature is exported by itself, and the project stays whole", "[creatures]") {
  const TemporaryFolder folder;
  must_run(
      {"export", aviary_in(folder), "--creature", "slow", "-o", folder / "one.glb", "-o", folder / "whole.pinion"});
  const Snapshot one = open_file(folder / "one.glb");
  CHECK(clip_of(one, "flap").seconds == Approx(20.F / 30));
  CHECK(find_by_name(one.scene->meshes, "spider") == nullptr);
  CHECK(find_by_name(one.scene->meshes, "ground") == nullptr);
  CHECK(one.document.setup.creatures.at(0).name == "one");
  const nlohmann::json report = nlohmann::json::parse(run({"info", folder / "whole.pinion", "--json"}).out);
  CHECK(report["creatures"].size() == 3);
  CHECK(report["creatures"][1]["name"] == "slow");
}

TEST_CASE("Imported clips of one name are not merged", "[creatures]") {
  const TemporaryFolder folder;
  Snapshot longer = sausage();
  longer.apply([](Document& document, const Scene&) { document.clips[0].seconds = 5; });
  write(sausage(), folder / "short.glb");
  write(longer, folder / "long.glb");
  Snapshot pair = open_file(folder / "short.glb");
  const float seconds = clip_of(pair, "bend").seconds;
  perform(pair, "import", {"model=" + (folder / "long.glb").string(), "at=4,0,0"});
  CHECK(clip_of(pair, "short_bend").seconds == seconds);
  CHECK(clip_of(pair, "long_bend").seconds == Approx(5));

  perform(pair, "add_camera");
  perform(pair, "add_shot", {"clips=long_bend"});
  perform(pair, "rename_creature", {"creature=long", "name=tall"});
  CHECK(pair.document.film.shots.at(0).clips == Texts{"tall_bend"});
  perform(pair, "remove_creature", {"creature=short"});
  CHECK(count(pair.document.setup.meshes) == 1);
  CHECK(clip_of(pair, "bend").seconds == Approx(5));
  CHECK(shot_clip(pair.document, *pair.scene, pair.document.film.shots[0]).curves->size() ==
        clip_of(pair, "bend").curves->size());
}
