#include <nlohmann/json.hpp>
#include <sstream>

#include "io/project/project_file.h"
#include "io/project/zip.h"
#include "resources/resources.h"
#include "rig/cloth/cloth_feature.h"
#include "rig/coat/coat.h"
#include "rig/coat/coat_feature.h"
#include "rig/common/skin/weight_edits.h"
#include "rig/crowd/crowd_feature.h"
#include "rig/gait/gait_feature.h"
#include "rig/stage/stage.h"
#include "rig/swarm/swarm_feature.h"
#include "rig/wing/wing.h"
#include "tests/support/testing.h"

namespace {

// The project after a change to its JSON.
Document reread(const Document& document, const std::function<void(nlohmann::json&)>& change) {
  ZipEntries entries = read_zip(write_project(document));
  nlohmann::json json = nlohmann::json::parse(entries["document.json"]);
  change(json);
  entries["document.json"] = json.dump();
  return read_project(write_zip(entries));
}

}  // namespace

TEST_CASE("Files of format version 1 open whole", "[files]") {
  const Snapshot project = open_file(sample_path("version_1.pinion"));
  const Document& document = project.document;
  CHECK(count(document.setup.features) == 3);
  const Groom& coat = first<Groom>(document);
  CHECK(coat.region == std::vector<Id>{"model1:j2"});
  CHECK(coat.marks->at(0) == Mark{Mark::Kind::comb, {0.2F, 2, 0}, kX, kZ, 0.5F, 0.75F});
  CHECK(first<Wings>(document).tweaks.at("primary_03_L").scale == 1.25F);
  CHECK(count(document.setup.constraints) == 2);
  CHECK(count(document.references) == 1);
  CHECK(document.poses.at(0).name == "look");
  CHECK(find_by_name(document.clips, "bend")->layers.at(0).weight == 0.5F);

  CHECK(distance(place_of(project, "model1:j3", {"bend", -1, 1}), place_of(sausage(), "j3", {"bend", -1, 1})) < 1e-5F);

  Notes notes;
  const Snapshot loaded = sausage().edited([&](Document& next, const Scene& scene) {
    load_weights(next, scene, open_weights(sample_path("version_1.pinionweights")), {}, notes);
  });
  const Skin& skin = loaded.document.setup.meshes[0].skin;
  for (const VertexWeights& weights : *skin.weights) REQUIRE(weight_of(weights, index_of(skin.joints, "j2")) == 1);
}

TEST_CASE("Files of format version 2 open whole", "[files]") {
  const Snapshot project = open_file(sample_path("version_2.pinion"));
  const Document& document = project.document;
  std::set<std::string> kinds;
  for (const Feature& feature : document.setup.features) kinds.insert(feature.kind().name);
  CHECK(kinds == std::set<std::string>{"body", "camera", "cloth", "crowd", "gait", "light", "swarm"});

  CHECK(count(first<Walking>(document).route) == 2);
  CHECK(first<Swarm>(document).zones.at(0).kind == Zone::Kind::seek);
  CHECK(first<Crowd>(document).individuals.contains(2));
  CHECK(first<Cloth>(document).pins->at(0).radius == 0.1F);
  CHECK(first<StageLight>(document).gobo.name == "gobo.png");
  CHECK(document.film.shots.at(0) == Shot{"one", first<StageCamera>(document).id, 2, 9, {"cloth", "move"}});
  CHECK(count(document.film.layers.at(0).hold_outs) == 3);
  CHECK(document.film.composite.at(1).kind == CompositeStep::Kind::grade);
  CHECK(find_by_name(document.setup.meshes, "sheet")->materials.at(0).dirt == 0.5F);
  CHECK(document.origin->frames_per_second == 30);
  CHECK(count(project.scene->products.all<SimulatedCloth>()) == 1);
  CHECK(read_project(write_project(document)) == document);
}

TEST_CASE("Files of format version 3 open whole", "[files]") {
  const Snapshot project = open_file(sample_path("version_3.pinion"));
  const Document& document = project.document;
  REQUIRE(count(creatures_of(document)) == 2);
  CHECK(creatures_of(document)[0]->name == "first");
  CHECK(first<Groom>(document).tweaks.at("0012").normal != Vec3(0));
  const Clip* changes = changes_to(document, *project.scene, clip_named(document, *project.scene, "second_flap"));
  REQUIRE(changes != nullptr);
  CHECK(changes->beat > 0);
  CHECK(read_project(write_project(document)) == document);
}

TEST_CASE("Saved rigs pose as they did when they were saved", "[files]") {
  std::istringstream lines(read_file(sample_path("poses.txt")));
  std::map<std::string, Snapshot> projects;
  std::string heading;
  std::getline(lines, heading);
  int checked = 0;
  std::string sample;
  std::string joint;
  Cursor cursor;
  for (Vec3 place; lines >> sample >> cursor.clip >> cursor.seconds >> joint >> place.x >> place.y >> place.z;
       ++checked) {
    if (!projects.contains(sample)) projects[sample] = open_file(sample_path(sample + ".pinion"));
    const Node* node = find_by_name(projects[sample].scene->nodes, joint);
    CAPTURE(sample, joint);
    REQUIRE(node != nullptr);
    CHECK(distance(place_of(projects[sample], node->id, cursor), place) < 1e-5F);
  }
  CHECK(checked >= 19);
}

TEST_CASE("Two creatures of format 2 get their own clips, and keep the ones that they shared", "[files]") {
  const Snapshot project = open_file(sample_path("version_2_pair.pinion"));
  const std::vector<Clip> clips = all_clips(project.document, *project.scene);
  for (const char* name : {"posed", "flap", "glide", "hawk_flap", "hawk_2_flap"})
    CHECK(find_by_name(clips, name) != nullptr);
  const Curves& shared = *find_by_name(clips, "flap")->curves;
  CHECK(shared.at({"body/head_fk", "ry"}).at(0.2F) == 40);
  CHECK(shared.at({last<Body>(project.document).id + "/head_fk", "rx"}).at(0.3F) == -25);
  // Its posed feather was known by its number, and is now known by its place.
  CHECK(first<Groom>(project.document).tweaks.at("0012").normal != Vec3(0));
  CHECK(project.scene->products.of<Coat>("coat")->controls == std::map<int, Id>{{12, "coat/0012"}});
}

TEST_CASE("A project keeps the defaults and presets that it was saved with", "[files]") {
  const Document reopened = reread(hawk().document, [](nlohmann::json& json) {
    json["defaults"]["export.fps"] = 24;
    json["modules"][1]["defaults"]["wing.primary.count"] = 7;
    json["modules"][1]["defaults"]["wing.arm_share"] = 0.8;
  });
  CHECK(Settings(reopened.settings).number("export.fps") == 24);
  const SettingValues wings = resolved_settings(first<Wings>(reopened));
  CHECK(Settings(wings).integer("wing.primary.count") == 7);
  CHECK(Settings(wings).number("wing.arm_share") == 0.6F);  // the artist's own
}

TEST_CASE("Older formats are read with the defaults that they had", "[files]") {
  const nlohmann::json released = nlohmann::json::parse(resources().at("formats/defaults_2.json"));
  const Document document = open_file(sample_path("version_2_pair.pinion")).document;
  const SettingValues wings = resolved_settings(first<Wings>(document));
  int checked = 0;
  for (const auto& [key, value] : released["wing_presets"]["hawk"].items()) {
    if (!value.is_number() || key == "wing.arm_share") continue;
    CHECK(std::get<double>(Settings(wings).value(key)) == value.get<double>());
    ++checked;
  }
  CHECK(checked > 5);
}

TEST_CASE("Damage that would only show in a build is refused in plain words", "[files]") {
  const auto refusal = [](const Document& document, const std::function<void(nlohmann::json&)>& change) {
    try {
      reread(document, change);
    } catch (const Error& error) {
      return std::string(error.what());
    }
    return std::string("accepted");
  };
  const Document& bird = hawk().document;
  CHECK_THAT(refusal(bird, [](auto& json) { json["modules"][0]["parts"].clear(); }), Contains("has no parts"));
  CHECK_THAT(refusal(bird, [](auto& json) { json["modules"][0]["input"] = "wing"; }), Contains("cannot be built on"));
  CHECK_THAT(refusal(bird, [](auto& json) { json["modules"][0]["frame"]["scale"] = "large"; }),
             Contains("modules/frame/scale") && !Contains("json.exception"));
  Document tweaked = bird;
  first<Wings>(tweaked).tweaks["primary"] = {.mesh = tube(2, 3, 1, 0.1F),
                                             .morphs = {{"flex_up", Morph{{1, {9000}, {kY}}}}}};
  CHECK_THAT(refusal(tweaked, [](auto&) {}), Contains("flex_up"));
}
