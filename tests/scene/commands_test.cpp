#include <nlohmann/json.hpp>

#include "rig/gait/gait_feature.h"
#include "tests/cli/run.h"
#include "tests/scene/scenes.h"

TEST_CASE("Every command is declared whole, and once", "[commands]") {
  std::set<std::string> names;
  for (const Command& command : all_commands()) {
    CAPTURE(command.name);
    CHECK(names.insert(command.name).second);
    CHECK_FALSE(command.help.empty());
    std::set<std::string> keys{"creature"};
    for (const Parameter& parameter : command.parameters) {
      CAPTURE(parameter.key);
      CHECK(keys.insert(parameter.key).second);
      CHECK_FALSE(parameter.help.empty());
      if (parameter.initial) CHECK_NOTHROW(parameter.check(*parameter.initial));
    }
  }
  CHECK(nlohmann::json::parse(must_run({"commands", "--json"})).size() == names.size());
}

TEST_CASE("Any command, on any scene, does its work or says why not", "[commands]") {
  Snapshot full = hawk();
  perform(full, "add_coat", {"coat.count=10"});
  perform(full, "add_walk");
  perform(full, "add_camera");
  perform(full, "add_light");
  const Texts words{"head", "head_fk", "hawk", "flap", "leg_1_L", "primary", "nothing", "", "head_fk.rx", "*"};
  Dice dice(3);
  const auto plausible = [&](const Parameter& parameter) -> Argument {
    using enum Parameter::Type;
    const double near = std::clamp<double>(dice.below(3), parameter.low, parameter.high);
    if (parameter.type == toggle) return dice.below(2) == 0;
    if (parameter.type == integer || parameter.type == number) return near;
    if (parameter.type == choice) return dice.one_of(parameter.choices);
    if (parameter.type == vector || parameter.type == points || parameter.type == numbers) return Numbers(3, near);
    return dice.one_of(words);
  };
  int done = 0;
  for (const Command& command : all_commands()) {
    for (int trial = 0; trial < (command.options.is_slow ? 2 : 6); ++trial) {
      Arguments arguments;
      for (const Parameter& parameter : command.parameters) {
        if (parameter.is_required() || dice.below(3) == 0) arguments[parameter.key] = plausible(parameter);
      }
      CAPTURE(command.name, trial);
      Notes notes;
      try {
        const Snapshot after = (trial == 0 ? Snapshot() : full).edited([&](Document& document, const Scene& scene) {
          run_command(command, arguments, document, scene, local_files(), notes);
        });
        CHECK_NOTHROW(validate(after.document));
        ++done;
      } catch (const Error& error) {
        CHECK_FALSE(std::string(error.what()).empty());
      }
    }
  }
  CHECK(done > 100);
}

TEST_CASE("A script rigs by hand", "[commands]") {
  Snapshot rig{document_of(tube(12, 8, 3, 0.2F))};
  perform(rig, "add_joint", {"place=0,0,0", "name=base"});
  perform(rig, "add_joint", {"place=0,1.5,0.1", "parent=base", "name=knee"});
  perform(rig, "add_joint", {"place=0,3,0", "parent=knee", "name=tip"});
  perform(rig, "bind");
  perform(rig, "add_control", {"name=handle"});
  perform(rig, "add_attribute", {"item=handle", "name=curl", "greatest=2"});
  perform(rig, "driven_key", {"driver=handle.curl", "at=1", "driven=knee.rx", "moves_by=90"});
  const Id tip = find_by_name(rig.scene->nodes, "tip")->id;
  perform(rig, "set_channel", {"channel=handle.curl", "value=1"});
  CHECK(place_of(rig, tip).y < 1.8F);

  perform(rig, "constrain", {"kind=point", "targets=handle", "item=base"});
  const Vec3 before = place_of(rig, tip);
  perform(rig, "set_channel", {"channel=handle.tx", "value=2"});
  CHECK(distance(place_of(rig, tip), before + 2.F * kX) < 1e-5F);
}

TEST_CASE("A script changes a body and its weights, and removes a feature", "[commands]") {
  Snapshot bird = hawk();
  perform(bird, "move_guide", {"joint=shin_L", "place=0.05,0.1,0.02"});
  CHECK(distance(place_of(bird, "body/shin_R"), Vec3(-0.05F, 0.1F, 0.02F)) < 1e-6F);
  const std::string part = perform(bird, "add_part", {"role=antenna", "parent=neck", "at=head"}).name;
  CHECK(find_by_id(first<Body>(bird.document).parts, part) != nullptr);

  const auto head_weight_near = [&](Vec3 place) {
    const MeshItem& mesh = bird.document.setup.meshes[0];
    const std::vector<Vec3>& positions = mesh.mesh->positions;
    const int vertex = best_index(count(positions), [&](int v) { return -distance(positions[v], place); });
    return weight_of((*mesh.skin.weights)[vertex], index_of(mesh.skin.joints, "body/head"));
  };
  perform(bird, "paint_weights", {"joint=head", "places=0.07,0.15,-0.03", "radius=0.04", "strength=1", "mode=replace"});
  CHECK(head_weight_near({0.07F, 0.15F, -0.03F}) > 0.5F);
  CHECK(head_weight_near({-0.07F, 0.15F, -0.03F}) < 0.01F);
  perform(bird, "mirror_weights", {"from=left"});
  CHECK(head_weight_near({-0.07F, 0.15F, -0.03F}) > 0.5F);

  perform(bird, "remove_feature", {"feature=wings"});
  CHECK(kinds_in(bird) == Texts{"body"});
  perform(bird, "remove_feature", {"feature=body"});
  CHECK(bird.document.setup.meshes[0].skin.empty());
}

TEST_CASE("Wrong arguments are refused in the artist's words", "[commands]") {
  const TemporaryFolder folder;
  const std::string in = saved_as(walking_spider(), folder, "in");
  const std::string out = folder / "out.pinion";
  const auto refusal = [&](Texts words) {
    words.insert(words.begin() + 1, {in, "-o", out});
    const Result result = run(words);
    CHECK(result.status == 2);
    CHECK(count(result.errors) < 250);
    return result.errors;
  };
  CHECK_THAT(refusal({"do", "wing"}), Contains("add_wings"));
  CHECK_THAT(refusal({"do", "prune", "under=1"}), Contains("takes no 'under'") && Contains("below"));
  CHECK_THAT(refusal({"do", "prune", "below=much"}), Contains("below must be a number from 0 to 0.5, not 'much'"));
  CHECK_THAT(refusal({"do", "add_joint"}), Contains("needs place=X,Y,Z"));
  CHECK_THAT(refusal({"export", "--scale", "-1"}), Contains("above 0"));
  CHECK_THAT(refusal({"export", "--time", "-1"}), Contains("0 or more"));
  CHECK(message_of(std::bad_alloc()) == "there is not enough memory for that");

  must_run({"walk", in, "--path", "0, 0, 0 0.1, 0, 0.1", "-o", out});
  CHECK(first<Walking>(open_file(out).document).route.at(1).place == Vec3(0.1F, 0, 0.1F));
}
