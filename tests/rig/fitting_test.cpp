#include <sstream>

#include "core/mesh/surface_query.h"
#include "rig/body/body_edits.h"
#include "rig/framework/scene/rest_shape.h"
#include "tests/support/testing.h"

namespace {

Snapshot rigged(const Snapshot& model, const std::string& shape) {
  Notes notes;
  return model.edited(
      [&](Document& document, const Scene& scene) { rig_from_shape(document, scene, {shape}, {}, {}, notes); });
}

// The model's bare surface, moved, with its vertices in another order.
Snapshot disguised(const Snapshot& model, const Mat4& matrix, Dice& dice) {
  const TriangleMesh surface = rest_surface(model.scene->meshes, *model.scene);
  std::vector<int> places(surface.positions.size());
  for (int v = 0; v < count(places); ++v) {
    const int other = dice.below(v + 1);
    places[v] = std::exchange(places[other], v);
    if (other == v) places[v] = v;
  }
  Mesh mesh{surface.positions};
  for (int v = 0; v < count(places); ++v) mesh.positions[places[v]] = transform_point(matrix, surface.positions[v]);
  for (const Triangle& t : surface.triangles) mesh.add_polygon({places[t[0]], places[t[1]], places[t[2]]});
  return {document_of(mesh)};
}

bool is_main(const Part& part) { return part.kind <= PartKind::wing; }

}  // namespace

TEST_CASE("Real creatures are fitted alike however they are turned, scaled or shuffled", "[body][models]") {
  SKIP_WITHOUT_MODELS();
  const auto [name, shape] = GENERATE(table<std::string, std::string>({{"bird.glb", "bird"},
                                                                       {"white_eagle.glb", "bird"},
                                                                       {"dragon.glb", "dragon"},
                                                                       {"spider.glb", "spider"},
                                                                       {"human.glb", "biped"},
                                                                       {"human_quads.obj", "biped"},
                                                                       {"horse_rigged.glb", "quadruped"},
                                                                       {"fox.glb", "quadruped"},
                                                                       {"wasp.fbx", "insect"}}));
  CAPTURE(name);
  const Snapshot model = open_model("creatures/" + name), plain = rigged(model, shape);
  const std::vector<Part>& parts = first<Body>(plain.document).parts;
  for (const Part& part : parts) {
    CAPTURE(part.id);
    CHECK_FALSE((is_main(part) && part.doubtful));
  }
  Dice dice(count(name));
  for (const Quat turn : {angleAxis(dice.between(0.5F, 5.5F), kY), angleAxis(kPi / 2, kX), dice.rotation()}) {
    const Mat4 matrix = to_matrix({dice.vector(50), turn, Vec3(100)});
    const std::vector<Part> again = first<Body>(rigged(disguised(model, matrix, dice), shape).document).parts;
    float worst = 0, sum = 0, guides = 0;
    for (const Part& part : parts) {
      const Part* same = find_by_id(again, part.id);
      for (int g = 0; g < count(part.guides) && is_main(part); ++g, ++guides) {
        const float gap = same == nullptr
                              ? kInfinity
                              : distance(transform_point(inverse_affine(matrix), same->guides[g]), part.guides[g]) /
                                    model.scene->size();
        worst = std::max(worst, gap);
        sum += gap;
      }
    }
    CAPTURE(turn.w);
    CHECK(sum / guides < 0.015F);
    CHECK(worst < 0.08F);
  }
}

TEST_CASE("Main joints lie within 3% of the artist's", "[body][models]") {
  SKIP_WITHOUT_MODELS();
  // Model-labelled pairs of our joint and the start of their joints' names. Of several that match, the nearest counts.
  const auto [name, shape, pairs] = GENERATE(table<std::string, std::string, std::string>(
      {{"bird_rigged.glb", "bird",
        "hips hips chest spine_ head head tail_1 tail_ wing_shoulder_L wing_1 wing_elbow_L wing_2 wing_wrist_L wing_3 "
        "thigh_L UpperLeg tarsus_L AnkleLeg foot_L Foot"},
       {"eagle_rigged.glb", "bird",
        "hips hips chest spine_ head head tail_1 tail_ wing_shoulder_L wing_1 wing_elbow_L wing_2 wing_wrist_L wing_3 "
        "thigh_L UpperLeg tarsus_L AnkleLeg foot_L Foot"},
       {"dragon_rigged.glb", "dragon",
        "hips hips chest spine_ head head tail_1 tail_ wing_shoulder_L wing_1 wing_elbow_L wing_2 wing_wrist_L wing_3 "
        "front_upper_L front_leg front_lower_L front_ankle "
        "front_foot_L front_foot thigh_L back_leg shin_L back_ankle foot_L back_foot"},
       {"spider_rigged.glb", "spider",
        "hips hips head head abdomen_1 tail_1 leg_1_1_L leg_a_1 leg_1_2_L leg_a_2 leg_1_3_L leg_a_3 leg_2_1_L leg_b_1 "
        "leg_2_2_L leg_b_2 leg_2_3_L leg_b_3 "
        "leg_3_1_L leg_c_1 leg_3_2_L leg_c_2 leg_3_3_L leg_c_3 leg_4_1_L leg_d_1 leg_4_2_L leg_d_2 leg_4_3_L leg_d_3"},
       {"human_rigged.glb", "biped",
        "hips DEF-hips chest DEF-spine neck DEF-neck head DEF-head upper_arm_L DEF-upper_arm forearm_L DEF-forearm "
        "hand_L DEF-hand thigh_L DEF-thigh shin_L DEF-shin foot_L DEF-foot"},
       {"horse_rigged.glb", "quadruped",
        "hips hips chest spine_ head head tail_1 tail_1 front_upper_L front_humerus front_lower_L front_leg_upper "
        "front_ankle_L front_leg_lower front_foot_L front_leg_ankle "
        "thigh_L back_leg_upper shin_L back_leg_lower hock_L back_leg_ankle foot_L back_leg_foot"},
       {"fox.glb", "quadruped",
        "hips b_Hip chest b_Spine head b_Head tail_1 b_Tail01 front_upper_L b_LeftUpperArm front_lower_L b_LeftForeArm "
        "front_foot_L b_LeftHand thigh_L b_LeftLeg01 shin_L b_LeftLeg02 "
        "hock_L b_LeftFoot01 foot_L b_LeftFoot02"},
       // The wasp's first leg joints are coxae, which the template leaves to the thorax.
       {"wasp.fbx", "insect",
        "hips Abdomen chest Thorax neck Neck head Head abdomen_1 Abdomen wing_shoulder_L Wing. leg_1_1_L TopLeg2 "
        "leg_1_2_L TopLeg3 leg_1_tip_L TopLeg3 leg_2_1_L MidLeg2 leg_2_2_L MidLeg3 "
        "leg_2_tip_L MidLeg3 leg_3_1_L BottomLeg2 leg_3_2_L BottomLeg3 leg_3_tip_L BottomLeg3"}}));
  const Snapshot theirs = open_model("creatures/" + name), ours = rigged(theirs, shape);
  std::istringstream words(pairs);
  std::string gaps;
  float sum = 0, joints = 0;
  for (std::string our_name, their_start; words >> our_name >> their_start; ++joints) {
    float nearest = kInfinity;
    for (const Node& node : theirs.scene->nodes) {
      if (node.name.starts_with(their_start))
        nearest = std::min(
            nearest, distance(place_of(theirs, node.id), place_of(ours, "body/" + our_name)) / ours.scene->size());
    }
    sum += nearest;
    gaps += fmt::format("{} {:.3f}, ", our_name, nearest);
  }
  CAPTURE(name, gaps);
  CHECK(sum / joints <= 0.03F);
}

TEST_CASE("A mesh that is not the template's creature says which guides to check", "[body]") {
  Notes notes;
  const Snapshot tube_rig = Snapshot{document_of(*sausage().document.setup.meshes[0].mesh)}.edited(
      [&](Document& document, const Scene& scene) { rig_from_shape(document, scene, {"biped"}, {}, {}, notes); });
  CHECK(std::ranges::any_of(notes,
                            [](const std::string& note) { return note.contains("check the guides of 'leg_1_L'"); }));
  CHECK(std::ranges::all_of(surface_of(tube_rig).positions, is_finite));
}

TEST_CASE("A faulty template is refused by name", "[body]") {
  CHECK_THROWS_WITH(parse_template("{", "mine.json"), Contains("mine.json"));
  CHECK_THROWS_WITH(
      parse_template(
          R"({"name": "x", "proportions": [1, 1, 1], "parts": [{"name": "fin", "kind": "fin", "guides": []}]})",
          "mine.json"),
      Contains("mine.json") && Contains("fin"));
}
