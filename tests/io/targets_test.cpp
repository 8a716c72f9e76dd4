#include "rig/framework/bake/targets.h"
#include "io/fbx/record.h"
#include "rig/framework/authoring/document_edits.h"
#include "rig/framework/authoring/rigging_edits.h"
#include "rig/framework/check/check.h"
#include "tests/io/gltf_text.h"
#include "tests/io/same_motion.h"
#include "tests/support/crowd_measures.h"

namespace {

Snapshot set_for_export(const Snapshot& snapshot, const std::vector<std::string>& assignments) {
  return snapshot.edited([&](Document& document, const Scene&) {
    for (const std::string& assignment : assignments) {
      const auto [key, value] = parse_setting("export." + assignment);
      set_setting(document, key, value);
    }
  });
}

BakedScene baked_for(const Snapshot& snapshot, const std::vector<std::string>& assignments) {
  const Snapshot ready = set_for_export(snapshot, assignments);
  Notes notes;
  return bake(ready.document, *ready.scene, {}, notes);
}

// Of that kind; one with no kind if there is none.
Finding finding_in(const Snapshot& snapshot, const std::string& kind) {
  for (const Finding& finding : check(snapshot.document, *snapshot.scene)) {
    if (finding.kind == kind) return finding;
  }
  return {};
}

// The sausage as Blender exports things: below a turned armature in centimetres, with an end joint.
Snapshot armature() {
  GltfText text(sausage());
  const int first = count(text.json["nodes"]);
  text.node("j3")["children"] = {first};
  text.json["nodes"].push_back({{"name", "j3_end"}, {"translation", {0, 0.1, 0}}});
  text.json["nodes"].push_back({{"name", "Armature"},
                                {"children", {0}},
                                {"scale", {100, 100, 100}},
                                {"rotation", {std::sqrt(0.5), 0, 0, std::sqrt(0.5)}}});
  text.json["scenes"][0]["nodes"][0] = first + 1;
  return text.open();
}

// Its second joint leaves the root behind, and has two below it, as hips do.
Snapshot traveller() {
  return sausage().edited([](Document& document, const Scene&) {
    document.setup.nodes.edit().push_back({"tail", "tail", "j1", NodeKind::joint, {{0, 0, -0.2F}}});
    document.clips = {{"stroll", 1, false,
                       Curves{{{"j1", "tz"}, Curve({{0, 0, Interpolation::linear}, {1, 3, Interpolation::linear}})}}}};
  });
}

}  // namespace

TEST_CASE("Every target moves as the scene does, in the units and axes that it declares", "[exports]") {
  const Target& target = GENERATE(from_range(export_targets()));
  CAPTURE(target.name);
  const Snapshot original = set_for_export(armature(), {"target=" + target.name});
  check_same_motion(original, round_trip(original, "out.glb"));
  const Snapshot back = round_trip(original, "out.fbx");
  check_same_motion(original, back);
  CHECK(back.document.origin->z_up == contains(std::array{"unreal", "blender"}, target.name));
  CHECK(back.document.origin->metres_per_unit ==
        Approx(contains(std::array{"unity", "godot", "blender"}, target.name) ? 1 : 0.01));
}

TEST_CASE("An engine gets one plain root, and no armature, end joints or controls", "[exports]") {
  const std::string target = GENERATE("unity", "unreal", "godot", "web");
  for (const Snapshot& original : {armature(), man()}) {
    const BakedScene baked = baked_for(original, {"target=" + target});
    int roots = 0;
    for (const BakedScene::Node& node : baked.nodes) {
      CAPTURE(target, node.name);
      CHECK_THAT(node.name, !Contains("_end") && !Contains("_ctl") && !Contains("_fk") && !Contains("Armature"));
      CHECK(distance(node.local.scale, Vec3(1)) < 1e-5F);
      if (!node.joint || node.parent >= 0) continue;
      ++roots;
      CHECK(angle_between(node.local.rotation, Quat(1, 0, 0, 0)) < 1e-5F);
      if (target == "unreal") CHECK(length(node.local.translation) < 1e-5F);
    }
    CHECK(roots == 1);
  }
}

TEST_CASE("Stretch does not become shear in an engine", "[exports]") {
  const bool by_spline = GENERATE(false, true);
  Snapshot stretched = sausage().edited([&](Document& document, const Scene& scene) {
    Curves curves{{{"j1", "sy"}, Curve({{0, 1}, {1, 1.8F}})}, {{"j2", "ry"}, Curve({{0, 0}, {1, 90}})}};
    if (by_spline) {
      add_spline_ik(document, scene, {"j0", "j3"});
      curves = {{{document.setup.constraints.back().targets.back().item, "tx"}, Curve({{0, 0}, {1, 2}})}};
      document.values[{document.setup.constraints.back().id, "stretch"}] = 1;
    }
    document.clips = {{"pull", 1, false, curves}};
  });
  CAPTURE(by_spline);
  REQUIRE(bounds_of(surface_of(stretched, {"pull", -1, 1}).positions).diagonal() > 1.1F * stretched.scene->size());
  if (!by_spline) CHECK(finding_in(stretched, "shear").fix == "export.stretch_on_leaves=true");
  stretched = set_for_export(stretched, {"target=unity"});
  CHECK(finding_in(stretched, "shear").kind.empty());
  CHECK(shearing_joints(baked_for(stretched, {})).empty());
  for (const char* name : {"out.fbx", "out.glb"}) check_same_motion(stretched, round_trip(stretched, name));
}

TEST_CASE("A blendshape that the rig drives is exported with its weights", "[exports]") {
  const Snapshot driven = sausage().edited([](Document& document, const Scene& scene) {
    document.clips[0].curves.edit().erase({"mesh", "bulge"});
    set_driven_key(document, scene, {"j1", "rz"}, {"mesh", "bulge"}, 0, 0);
    set_driven_key(document, scene, {"j1", "rz"}, {"mesh", "bulge"}, 70, 1);
  });
  for (const char* name : {"out.fbx", "out.glb"}) {
    const Snapshot back = round_trip(driven, name);
    CHECK(pose_of(back, kBent).channels[back.scene->channel({back.scene->meshes[0].id, "bulge"})] == Approx(1));
    check_same_motion(driven, back);
  }
}

TEST_CASE("Weights are cut to what the target reads, and still sum to one", "[exports]") {
  Document document = document_of(tube(6, 6, 1, 0.1F));
  add_chain(document, {{0, 0, 0}, {0, 0.2F, 0}, {0, 0.4F, 0}, {0, 0.6F, 0}, {0, 0.8F, 0}, {0, 1, 0}});
  WeightSum sum;
  for (int j = 0; j < 6; ++j) sum.add(j, static_cast<float>(j + 1));
  document.setup.meshes[0].skin = {.joints = {"j0", "j1", "j2", "j3", "j4", "j5"}, .weights = Weights(36, sum.take())};
  const auto [target, most] = GENERATE(table<std::string, int>({{"web", 4}, {"unity", 4}, {"unreal", 6}}));
  GltfText text(set_for_export({document}, {"target=" + target}));
  CHECK(most_influences(*text.open().document.setup.meshes.at(0).skin.weights) == most);
  float total = 0;
  for (int k = 0; k < most; ++k) total += text.floats(k < 4 ? "WEIGHTS_0" : "WEIGHTS_1")[k % 4];
  CHECK(total == Approx(1).margin(1e-6));
  CHECK(finding_in(set_for_export({document}, {"target=web", "max_influences=8"}), "influences").fix ==
        "export.max_influences=4");
}

TEST_CASE("Root motion is there once, on the root or not at all", "[exports]") {
  const Snapshot original = set_for_export(traveller(), {"target=unity"});
  CHECK(finding_in(original, "root_motion").fix == "export.root_motion=on_root");
  const auto travel = [](const Snapshot& model, const char* joint) {
    const Id id = find_by_name(model.scene->nodes, joint)->id;
    return place_of(model, id, {"stroll", -1, 1}).z - place_of(model, id, {"stroll", -1, 0}).z;
  };
  const std::string name = GENERATE("out.fbx", "out.glb");
  const Snapshot on_root = round_trip(set_for_export(original, {"root_motion=on_root"}), name);
  CHECK(travel(on_root, "root") == Approx(3).margin(0.01));
  CHECK(travel(on_root, "j1") == Approx(3).margin(0.01));
  check_same_motion(original, on_root);
  CHECK(travel(round_trip(set_for_export(original, {"root_motion=in_place"}), name), "j1") == Approx(0).margin(1e-4));
}

TEST_CASE("Clips keep their names and lengths, and loops do not pop", "[exports]") {
  Snapshot bird = hawk();
  bird.document.clips.push_back({"FLAP", 0.71F, false, Curves{{{"body/root_ctl", "tx"}, Curve({{0, 0}, {0.71F, 1}})}}});
  const TemporaryFolder folder;
  Notes notes;
  const std::string format = GENERATE(".fbx", ".glb");
  write_outputs(bird.document, *bird.scene, {folder / ("all" + format), folder / ("{}" + format)}, {}, notes);
  CHECK_THAT(joined(notes), Contains("FLAP"));
  const std::vector<Clip> clips = all_clips(bird.document, *bird.scene);
  const Snapshot back = open_file(folder / ("all" + format));
  REQUIRE(count(back.document.clips) == count(clips));
  CHECK(folder.file_count() == count(clips) + 1);
  for (const Clip& clip : clips)
    CHECK(clip_named(back.document, *back.scene, clip.name).seconds == Approx(clip.seconds).margin(1e-5));
  const Snapshot flap = open_file(folder / ("flap" + format));
  REQUIRE(count(flap.document.clips) == 1);
  CHECK(largest_gap(surface_of(flap, {"flap", -1, 0}).positions,
                    surface_of(flap, {"flap", -1, flap.document.clips[0].seconds}).positions) < 1e-4F);

  Snapshot popping = sausage();
  CHECK(finding_in(popping, "loop").kind.empty());
  popping.document.clips[0].loops = true;
  CHECK(finding_in(popping, "loop").item == "bend");
}

TEST_CASE("An export can be limited to what Pinion added, or to animation", "[exports]") {
  const BakedScene all = baked_for(hawk(), {}), added = baked_for(hawk(), {"content=added"}),
                   motion = baked_for(hawk(), {"content=animation"});
  CHECK(count(added.meshes) == count(all.meshes) - count(hawk().document.setup.meshes));
  for (const BakedScene::Mesh& mesh : added.meshes)
    CHECK(find_by_name(hawk().document.setup.meshes, mesh.name) == nullptr);
  for (const BakedScene::Mesh& mesh : motion.meshes) CHECK_FALSE(mesh.target_names.empty());
  CHECK(count(motion.clips) == count(all.clips));
  CHECK(std::ranges::count(motion.nodes, true, &BakedScene::Node::joint) ==
        std::ranges::count(all.nodes, true, &BakedScene::Node::joint));
}

TEST_CASE("Keys are thinned within the error that is asked for", "[exports]") {
  const auto keys = [](const BakedScene& baked) {
    int sum = 0;
    for (const BakedScene::NodeTracks& tracks : baked.clips[0].nodes) sum += count(tracks.rotation.times);
    return sum;
  };
  const Snapshot dense = set_for_export(sausage(), {"fps=240"}), thinned = set_for_export(dense, {"key_error=0.005"});
  CHECK(keys(baked_for(thinned, {})) < keys(baked_for(dense, {})) / 3);
  for (const char* name : {"out.fbx", "out.glb"}) {
    const Snapshot back = round_trip(thinned, name);
    for (const float seconds : frame_times(1, 24))
      REQUIRE(shape_gap(surface_of(dense, {"bend", -1, seconds}), surface_of(back, {"bend", -1, seconds})) < 0.005F);
  }
}

TEST_CASE("The error of dual quaternions in glTF is known before export", "[exports]") {
  const Snapshot dual = sausage().edited(
      [](Document& document, const Scene&) { document.setup.meshes[0].skin.method = SkinningMethod::dual_quaternion; });
  float worst = 0;
  for (const float seconds : frame_times(1, 30))
    worst = std::max(worst, largest_gap(surface_of(dual, {"bend", -1, seconds}).positions,
                                        surface_of(sausage(), {"bend", -1, seconds}).positions));
  CHECK_THAT(finding_in(dual, "dual_quaternions").message, Contains(fmt::format("{:.2g} m", worst)));
  check_same_motion(dual, round_trip(dual, "out.fbx"));
}

TEST_CASE("Names stay text, and the same input gives the same bytes", "[exports]") {
  const std::string odd = GENERATE("../../up", "say \"hi\"\nv 9 9 9", "a\\b/c::d", "/root", "ns:name");
  Snapshot named = sausage().edited([&](Document& document, const Scene&) {
    document.clips[0].name = document.setup.meshes[0].name = document.setup.nodes.edit()[2].name = odd;
    document.setup.meshes[0].materials = {{.name = odd, .maps = {Image{odd, std::string("\x89PNG")}}}};
  });
  const TemporaryFolder folder;
  for (const char* run : {"a/b/first", "a/b/second"}) {
    create_directories(folder / run);
    for (const char* name : {"out.fbx", "out.glb", "out.gltf", "out.obj", "out.pinion", "{}.glb"})
      write(named, folder / run / name);
  }
  CAPTURE(odd);
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder / "")) {
    if (entry.is_directory()) continue;
    REQUIRE(entry.path().parent_path().parent_path() == folder / "a/b");
    CHECK(read_file(entry.path()) == read_file(folder / "a/b/first" / entry.path().filename()));
  }
  for (const char* name : {"out.fbx", "out.glb", "out.gltf"}) {
    const Snapshot back = open_file(folder / "a/b/first" / name);
    check_same_motion(named, back);
    CHECK(std::ranges::any_of(back.scene->nodes, [&](const Node& node) { return node.name == odd; }));
  }
  CHECK(shape_gap(surface_of(named), surface_of(open_file(folder / "a/b/first/out.obj"))) < 1e-5F);
}
