#include "rig/body/body_edits.h"
#include "rig/body/corrections.h"
#include "rig/body/fitting.h"
#include "rig/common/anatomy/skeleton/gather.h"
#include "rig/common/anatomy/skeleton/name_hints.h"
#include "rig/common/anatomy/skeleton/read_skeleton.h"
#include "rig/common/motion/retarget.h"
#include "rig/gait/gait_edits.h"
#include "tests/support/crowd_measures.h"
#include "tests/support/skeleton_generator.h"
#include "tests/support/skin_measures.h"
#include "tests/support/testing.h"
#include "tests/support/walk_measures.h"

namespace {

int parts_of_kind(const std::vector<Part>& parts, PartKind kind) {
  return static_cast<int>(std::ranges::count(parts, kind, &Part::kind));
}

Vec3 end_place(const GeneratedSkeleton& creature, PartKind kind) {
  const Id& joint = std::ranges::find(creature.ends, kind, &GeneratedSkeleton::LimbEnd::kind)->joint;
  return find_by_id(creature.evidence.joints, joint)->place;
}

Snapshot with_controls(const Snapshot& model) {
  Notes notes;
  return model.edited([&](Document& document, const Scene& scene) { rig_existing(document, scene, notes); });
}

Snapshot playing_motion(const Snapshot& character, const std::string& file) {
  const Document motion = open_model(file).document;
  return character.edited(
      [&](Document& document, const Scene& scene) { retarget(document, scene, "", motion, "moved"); });
}

// With Rigify's prefix, if the skeleton has that.
std::string deforming_name(const Snapshot& model, const std::string& name) {
  return find_by_name(model.scene->nodes, "DEF-" + name) != nullptr ? "DEF-" + name : name;
}

std::map<std::string, std::string> parents_by_name(const Snapshot& model) {
  std::map<std::string, std::string> parents;
  for (const Node& node : *model.document.setup.nodes) parents[node.name] = model.scene->name_of(node.parent);
  return parents;
}

}  // namespace

TEST_CASE("Generated skeletons are read with no names and no clips", "[body]") {
  constexpr int kFirstSeed = 5000;  // none of these was looked at while the scores were set
  constexpr int kEach = 20;
  int right = 0;
  int silently_wrong = 0;
  for (int n = 0; n < kSkeletonPlans * kEach; ++n) {
    const GeneratedSkeleton creature = generate_skeleton(static_cast<SkeletonPlan>(n / kEach), kFirstSeed + n);
    const BodyFit fit = read_skeleton(creature.evidence);
    const std::string fault = skeleton_misreading(creature, fit);
    if (!fault.empty()) UNSCOPED_INFO("creature " << n << ": " << fault);
    right += fault.empty() ? 1 : 0;
    silently_wrong += !fault.empty() && std::ranges::none_of(fit.parts, &Part::doubtful) ? 1 : 0;
  }
  CHECK(right >= 190);
  CHECK(silently_wrong <= 4);
}

TEST_CASE("Joint names are read as words", "[body]") {
  CHECK(hint_in_name("mixamorig:LeftForeArm") == NameHint::forelimb);
  CHECK(hint_in_name("DEF-thigh.L.001") == NameHint::leg);
  CHECK(hint_in_name("FrontLowLeg.R") == NameHint::forelimb);
  CHECK(hint_in_name("lThighTwist") == NameHint::twist);
  CHECK(hint_in_name("leftupperarm") == NameHint::forelimb);
  CHECK(hint_in_name("PonyTail_2") == NameHint::prop);
  for (const char* name : {"Armature", "rear_swing", "final", "Bone.003"}) CHECK(hint_in_name(name) == NameHint::none);
}

TEST_CASE("A mark or another reading changes what a skeleton is taken for", "[body]") {
  const GeneratedSkeleton raptor = generate_skeleton(SkeletonPlan::theropod, 1);
  const BodyFit plain = read_skeleton(raptor.evidence);
  REQUIRE(parts_of_kind(plain.parts, PartKind::arm) == 2);

  const BodyFit winged = read_skeleton(raptor.evidence, {{{PartKind::wing, end_place(raptor, PartKind::arm)}}});
  CHECK(parts_of_kind(winged.parts, PartKind::wing) == 2);
  CHECK(parts_of_kind(winged.parts, PartKind::arm) == 0);
  CHECK(parts_of_kind(winged.parts, PartKind::leg) == 2);

  const Vec3 tail_end = find_by_id(plain.parts, "tail")->guides.back();
  const BodyFit reversed = read_skeleton(raptor.evidence, {{{PartKind::neck, tail_end}}});
  CHECK(contains(find_by_id(plain.parts, "tail")->joints, find_by_id(reversed.parts, "neck")->joints.back()));

  REQUIRE(plain.readings > 1);
  CHECK_FALSE(read_skeleton(raptor.evidence, {.reading = 1}).parts == plain.parts);
  CHECK_THROWS_WITH(read_skeleton(raptor.evidence, {.reading = plain.readings}), Contains("no reading"));
  CHECK_THROWS_WITH(read_skeleton(raptor.evidence, {{{PartKind::leg, Vec3(1000)}}}), Contains("far from the skeleton"));
}

TEST_CASE("A skeleton whose two ends are alike is doubted", "[body]") {
  SkeletonEvidence rod{
      .joints = {{"middle", "", -1, {0, 0, 0}}, {"a", "", 0, {0.5F, 0, 0}}, {"b", "", 0, {-0.5F, 0, 0}}}};
  const Mesh mesh = tube(31, 8, 3, 0.2F);
  rod.skin = {mesh.positions, vertex_triangles(mesh)};
  for (Vec3& point : rod.skin.positions) {
    point = {point.y - 1.5F, point.x, point.z};
    rod.weights.push_back({{{std::abs(point.x) < 0.55F ? 0 : point.x > 0 ? 1 : 2, 1}}});
  }
  CHECK(std::ranges::any_of(read_skeleton(rod).parts, &Part::doubtful));
}

TEST_CASE("A walk says which of its legs are doubtful", "[body][gaits]") {
  Notes notes;
  const Snapshot walker = spider().edited([&](Document& document, const Scene& scene) {
    find_by_id(document.setup.features.edit<Body>("body").parts, "leg_2_L")->doubtful = true;
    add_walk(document, scene, "", notes);
  });
  REQUIRE(count(notes) == 1);
  CHECK_THAT(notes[0], Contains("leg_2_L") && Contains("doubtful"));
}

TEST_CASE("The zoo's skeletons are read, with or without their names and clips", "[body][models]") {
  SKIP_WITHOUT_MODELS();
  const auto [file, legs, arms, wings, fins] =
      GENERATE(table<std::string, int, int, int, bool>({{"bat.fbx", 2, 0, 2, false},
                                                        {"cat.fbx", 4, 0, 0, false},
                                                        {"chick.fbx", 2, 0, 0, false},
                                                        {"cobra.fbx", 0, 0, 0, false},
                                                        {"husky.glb", 4, 0, 0, false},
                                                        {"kaiju.glb", 2, 2, 0, false},
                                                        {"phoenix.glb", 2, 0, 2, false},
                                                        {"pigeon.glb", 2, 0, 2, false},
                                                        {"raptor.fbx", 2, 2, 0, false},
                                                        {"robot.fbx", 2, 2, 0, false},
                                                        {"shark.glb", 0, 0, 0, true},
                                                        {"stegosaurus.fbx", 4, 0, 0, false},
                                                        {"great_white/model.gltf", 0, 0, 0, true},
                                                        {"seagull/model.gltf", 0, 0, 2, false}}));
  const Snapshot model = open_model("zoo/" + file);
  SkeletonEvidence evidence =
      gather_evidence(model.document, *model.scene, find_skeletons(model.document, *model.scene).at(0));
  for (const std::string_view lacks : {"nothing", "names", "names and clips"}) {
    CAPTURE(file, lacks);
    for (SkeletonEvidence::Joint& joint : evidence.joints) joint.name = lacks == "nothing" ? joint.name : "";
    if (lacks == "names and clips") evidence.clips.clear();
    const std::vector<Part> parts = read_skeleton(evidence).parts;
    // Its ribbons are as long as limbs, so by shape alone it can only be doubted.
    if (file == "phoenix.glb" && lacks == "names and clips") {
      CHECK(std::ranges::any_of(parts, &Part::doubtful));
      continue;
    }
    CHECK(parts_of_kind(parts, PartKind::leg) == legs);
    CHECK(parts_of_kind(parts, PartKind::arm) == arms);
    CHECK(parts_of_kind(parts, PartKind::wing) == wings);
    CHECK((parts_of_kind(parts, PartKind::fin) >= 2) == fins);
  }
}

TEST_CASE("Marks on an imported skeleton add up, and can be cleared", "[body][models]") {
  SKIP_WITHOUT_MODELS();
  Snapshot raptor = with_controls(open_model("zoo/raptor.fbx"));
  const auto parts = [&] { return raptor.document.setup.features.at<Body>("body").parts; };
  const std::vector<Part> first = parts();
  Notes notes;
  for (const auto& [part, role] : {std::pair{"arm_L", PartKind::wing}, {"leg_1_R", PartKind::tentacle}}) {
    const LimbMark mark{role, find_by_id(first, part)->guides.back()};
    raptor.apply([&](Document& document, const Scene& scene) { mark_limb(document, scene, "body", mark, notes); });
  }
  CHECK(parts_of_kind(parts(), PartKind::wing) == 2);
  CHECK(parts_of_kind(parts(), PartKind::leg) == 0);
  raptor.apply([&](Document& document, const Scene& scene) { clear_limb_marks(document, scene, "body", notes); });
  REQUIRE(count(parts()) == count(first));
  for (const Part& part : parts()) CHECK(part.joints == find_by_id(first, part.id)->joints);
}

TEST_CASE("A skeleton that has its controls can be read another way, and says how", "[body][models]") {
  SKIP_WITHOUT_MODELS();
  Snapshot fox = with_controls(open_model("creatures/fox.glb"));
  const std::string correction = GENERATE("mark=arm=7,2,20", "reading=2");
  CAPTURE(correction);
  perform(fox, "rig_existing", {correction});
  REQUIRE(count(fox.document.setup.features.all<Body>()) == 1);
  CHECK(parts_of_kind(first<Body>(fox.document).parts, PartKind::arm) == 2);
  Notes notes;
  fox.apply([&](Document& document, const Scene& scene) { clear_limb_marks(document, scene, "body", notes); });
  REQUIRE(count(notes) == 1);
  CHECK_THAT(notes.front(), Contains("leg_2_L"));
}

TEST_CASE("Loose feet follow their legs, and the file's hierarchy and clips stay", "[body][models]") {
  SKIP_WITHOUT_MODELS();
  const Snapshot plain = open_model("zoo/man.fbx");
  Snapshot rigged = with_controls(plain);
  const Cursor running{"Man_Run", -1, 0.3F};
  const std::vector<Vec3> expected = surface_of(plain, running).positions;
  const float size = plain.scene->size();
  CHECK(largest_gap(surface_of(rigged, running).positions, expected) < 1e-5F * size);

  const Snapshot baked =
      rigged.edited([&](Document& document, const Scene& scene) { bake_onto_controls(document, scene, "Man_Run"); });
  CHECK(largest_gap(surface_of(baked, running).positions, expected) < 1e-4F * size);

  const TemporaryFolder folder;
  write(rigged, folder / "man.glb");
  const Snapshot exported = open_file(folder / "man.glb");
  CHECK(parents_by_name(exported).at("Foot.L") == "Bone");
  CHECK(shape_gap(surface_of(plain, running), surface_of(exported, running)) < 1e-4F);

  const Id foot = find_by_name(plain.scene->nodes, "Foot.L")->id;
  const Id shin_end = find_by_name(plain.scene->nodes, "LowerLeg.L_end")->id;
  set(rigged, {{{"body/leg_1_L_switch", "ik"}, 1}, {{"body/leg_1_L_ik", "ty"}, 0.1F * size}});
  CHECK(place_of(rigged, foot).y == Approx(place_of(plain, foot).y + 0.1F * size).margin(1e-3F * size));
  CHECK(distance(place_of(rigged, foot), place_of(rigged, shin_end)) < 5e-3F * size);
}

TEST_CASE("Odd skeletons walk, and take a captured run and walk, in one piece", "[motion][models]") {
  SKIP_WITHOUT_MODELS();
  const std::string file =
      GENERATE("rigify_full.glb", "rigify_def.fbx", "split_limbs.glb", "bend_twist.glb", "feet_on_root.glb",
               "feet_unparented.glb", "loose_ik_target.glb", "no_toes.glb", "avatar.vrm");
  const std::string motion = GENERATE("", "motion/run.fbx", "motion/walk.bvh");
  CAPTURE(file, motion);
  const Snapshot model = open_model("cases/skeletons/" + file);
  const TemporaryFolder folder;
  write(motion.empty() ? walking(model, {}, {}) : playing_motion(model, motion), folder / "moved.glb");
  const Snapshot moved = open_file(folder / "moved.glb");
  const Clip& clip = moved.document.clips.at(0);
  const auto track = [&](const std::string& name) { return track_of(moved, clip.name, deforming_name(model, name)); };
  const auto at_rest = [&](const std::string& name) {
    return place_of(model, find_by_name(model.scene->nodes, deforming_name(model, name))->id);
  };

  for (const std::string side : {".L", ".R"}) {
    const std::vector<Vec3> foot = track("foot" + side);
    CHECK(distance(foot.front(), foot.back()) > 1);
    for (const auto& [upper, lower] :
         {std::pair{"thigh", "shin"}, {"shin", "foot"}, {"upper_arm", "forearm"}, {"forearm", "hand"}}) {
      const std::vector<Vec3> starts = track(upper + side);
      const std::vector<Vec3> ends = track(lower + side);
      for (int f = 0; f < count(starts); ++f)
        REQUIRE(distance(starts[f], ends[f]) ==
                Approx(distance(at_rest(upper + side), at_rest(lower + side))).margin(1e-3));
      for (const std::string& half : {upper + side + ".001", upper + ("Twist" + side)}) {
        if (find_by_name(model.scene->nodes, deforming_name(model, half)) == nullptr) continue;
        const std::vector<Vec3> middles = track(half);
        for (int f = 0; f < count(starts); ++f)
          REQUIRE(degrees(angle_between(middles[f] - starts[f], ends[f] - middles[f])) < 5);
      }
    }
  }
  const std::string chest = file.starts_with("rigify") ? "spine.003" : "chest";
  const std::string hips = file.starts_with("rigify") ? "spine" : "hips";
  for (const auto& [trunk, limb] : {std::pair<std::string, std::string>{chest, "shoulder.L"}, {hips, "thigh.R"}}) {
    const std::vector<Vec3> from = track(trunk);
    const std::vector<Vec3> to = track(limb);
    for (int f = 0; f < count(from); ++f)
      REQUIRE(distance(from[f], to[f]) == Approx(distance(at_rest(trunk), at_rest(limb))).margin(1e-3));
  }
  constexpr float kSeam = 0.03F;  // metres: the skin is a block to each bone, and blocks this near hold together
  REQUIRE(loose_groups(surface_of(model), kSeam) == 1);
  for (const float seconds : frame_times(clip.seconds, 5))
    REQUIRE(loose_groups(surface_of(moved, {clip.name, -1, seconds}), kSeam) == 1);
  const float floor = bounds_of(surface_of(model).positions).low.y;
  for (const float seconds : file == "no_toes.glb" ? frame_times(clip.seconds, 30) : std::vector<float>())
    REQUIRE(bounds_of(surface_of(moved, {clip.name, -1, seconds}).positions).low.y > floor - 0.02F);
}

TEST_CASE("A BVH file gives the same walk with Z up, or with its bones along X", "[motion][models]") {
  SKIP_WITHOUT_MODELS();
  // The second file starts a frame later in the walk.
  const auto [file, late, tolerance] =
      GENERATE(table<std::string, int, float>({{"z_up.bvh", 0, 1e-3F}, {"bones_along_x.bvh", 1, 0.05F}}));
  const Snapshot human = open_model("creatures/human_rigged.glb");
  const Snapshot expected = playing_motion(human, "motion/walk.bvh");
  const Snapshot moved = playing_motion(human, "cases/motion/" + file);
  const std::vector<Vec3> hips = track_of(expected, "moved", "DEF-hips");
  const Vec3 head_start = flattened(hips[late] - hips[0], kY);
  for (const char* joint : {"DEF-hips", "DEF-head", "DEF-shin.L", "DEF-foot.R", "DEF-hand.L", "DEF-hand.R"}) {
    const std::vector<Vec3> wanted = track_of(expected, "moved", joint);
    const std::vector<Vec3> reached = track_of(moved, "moved", joint);
    float sum = 0;
    for (int f = 0; f < count(reached); ++f) sum += distance(wanted.at(f + late) - head_start, reached[f]);
    CAPTURE(file, joint);
    CHECK(sum / count(reached) < tolerance);
  }
  CHECK(find_by_name(open_model("cases/motion/spaced_names.bvh").scene->nodes, "Bip01 Spine") != nullptr);
}

TEST_CASE("A creature that cannot walk is told why", "[gaits][models]") {
  SKIP_WITHOUT_MODELS();
  CHECK_THROWS_WITH(walking(open_model("zoo/shark.glb"), {}, {}), Contains("no legs were found") && Contains("fin"));
  CHECK_THROWS_WITH(walking(open_model("zoo/pigeon.glb"), {}, {}), Contains("only one bone"));
}
