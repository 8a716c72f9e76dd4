#include "rig/common/anatomy/body.h"
#include "rig/common/anatomy/templates.h"
#include "tests/support/skin_measures.h"
#include "tests/support/testing.h"

namespace {

// As the cases' own notes give them, for the woman that most of them are made from.
constexpr Vec3 kWomansHips{0, 0.88F, 0};
constexpr Vec3 kWomansWrist{-0.52F, 1.06F, -0.06F};
constexpr float kNearOnAWoman = 0.06F;  // metres: 3% of her size
// Shares of her size: the most that an edge may grow in a run.
constexpr float kUntornSkin = 0.03F;
constexpr float kUntornCloth = 0.05F;

Snapshot rigged_case(const std::string& name) {
  Snapshot model = open_model("cases/bodies/" + name + ".obj");
  perform(model, "rig");
  return model;
}

const std::vector<Part>& parts_in(const Snapshot& rigged) { return first<Body>(rigged.document).parts; }

int role_count(const Snapshot& rigged, PartKind role) {
  return static_cast<int>(std::ranges::count(parts_in(rigged), role, &Part::kind));
}

void check_is_a_sure_biped(const Snapshot& rigged) {
  CHECK(role_count(rigged, PartKind::leg) == 2);
  CHECK(role_count(rigged, PartKind::arm) == 2);
  CHECK(role_count(rigged, PartKind::wing) == 0);
  CHECK(std::ranges::none_of(parts_in(rigged), &Part::doubtful));
}

// The farthest that a guide of the trunk, an arm or a leg of `wanted` lies from its namesake.
float skeleton_gap(const Snapshot& wanted, const Snapshot& rigged) {
  float gap = 0;
  for (const Part& part : parts_in(wanted)) {
    if (part.kind > PartKind::leg) continue;
    const Part* same = find_by_id(parts_in(rigged), part.id);
    const bool is_alike = same != nullptr && same->labels == part.labels;
    gap = std::max(gap, is_alike ? largest_gap(same->guides, part.guides) : kInfinity);
  }
  return gap;
}

// The weight that a vertex has from all the joints of the parts with that role.
float weight_of_role(const Snapshot& rigged, const Skin& skin, int vertex, PartKind role) {
  const Body& body = first<Body>(rigged.document);
  float weight = 0;
  for (const Part& part : body.parts) {
    for (int g = 0; g + 1 < count(part.guides) && part.kind == role; ++g)
      weight += weight_of((*skin.weights)[vertex], index_of(skin.joints, joint_id(body, part, g)));
  }
  return weight;
}

// The farthest that a vertex of the last mesh strays in a run from where a joint alone would carry it, in metres.
float stray_in_run(const Snapshot& rigged, const Id& joint) {
  const Snapshot running = with_run(rigged);
  const std::vector<Vec3> rest = surface_of(running).positions;
  float most = 0;
  for (const float share : {0.2F, 0.5F, 0.9F}) {
    const Cursor at{"run", -1, share * running.document.clips[0].seconds};
    const Mat4 carry = world_of(running, joint, at) * inverse_affine(world_of(running, joint));
    const std::vector<Vec3> posed = surface_of(running, at).positions;
    for (int v = count(rest) - count(running.scene->meshes.back().mesh->positions); v < count(rest); ++v)
      most = std::max(most, distance(posed[v], transform_point(carry, rest[v])));
  }
  return most;
}

}  // namespace

TEST_CASE("Feet that touch get a leg each", "[body][cases][models]") {
  SKIP_WITHOUT_MODELS();
  const Snapshot woman = rigged_case("feet_together");
  check_is_a_sure_biped(woman);
  for (const Vec3 guide : find_by_id(parts_in(woman), "leg_1_L")->guides) CHECK(guide.x > 0.02F);
  CHECK(distance(place_of(woman, "body/hips"), kWomansHips) < kNearOnAWoman);
  CHECK(distance(place_of(woman, "body/hand_R"), kWomansWrist) < kNearOnAWoman);
  for (const std::string joint : {"body/shin", "body/foot"}) {
    CHECK(most_shared(woman.document.setup.meshes[0].skin, joint + "_L", joint + "_L") > 0.9F);
    CHECK(most_shared(woman.document.setup.meshes[0].skin, joint + "_L", joint + "_R") == 0);
  }
  CHECK(growth_in_run(woman) < kUntornSkin);
}

TEST_CASE("Hands at the sides are not taken for thighs", "[body][cases][models]") {
  SKIP_WITHOUT_MODELS();
  const Snapshot woman = rigged_case("hands_at_sides");
  check_is_a_sure_biped(woman);
  for (const char* hand : {"body/hand_L", "body/hand_R"}) CHECK(std::abs(place_of(woman, hand).y - 0.94F) < 0.03F);
  const MeshItem& item = woman.document.setup.meshes[0];
  int hand_vertices = 0;
  for (int v = 0; v < count(item.mesh->positions); ++v) {
    const Vec3 place = item.mesh->positions[v];
    // Her hips are 0.4 m wide, so what lies beyond them below the wrists is a hand.
    if (std::abs(place.x) < 0.2F || place.y > 0.94F) continue;
    ++hand_vertices;
    REQUIRE(weight_of_role(woman, item.skin, v, PartKind::leg) == 0);
  }
  CHECK(hand_vertices > 100);
  CHECK(growth_in_run(woman) < kUntornSkin);
}

TEST_CASE("Clothes, props and a tail leave the skeleton as it was", "[body][cases][models]") {
  SKIP_WITHOUT_MODELS();
  const std::string name = GENERATE("gown", "skirt", "cape", "tail", "staff", "sword");
  CAPTURE(name);
  Document undressed = open_model("cases/bodies/" + name + ".obj").document;
  REQUIRE(count(undressed.setup.meshes) == 2);
  Snapshot alone{document_of(*undressed.setup.meshes[0].mesh)};
  perform(alone, "rig");
  const Snapshot dressed = rigged_case(name);
  check_is_a_sure_biped(dressed);
  CHECK(skeleton_gap(alone, dressed) < kNearOnAWoman);
  CHECK(distance(place_of(dressed, "body/hips"), kWomansHips) < kNearOnAWoman);
  CHECK(distance(place_of(dressed, "body/hand_R"), kWomansWrist) < kNearOnAWoman);
  CHECK(role_count(dressed, PartKind::tail) == (name == "tail" ? 1 : 0));
  const Part* prop = find_by_id(parts_in(dressed), "prop_1");
  REQUIRE((prop != nullptr) == (name == "staff" || name == "sword"));
  if (prop != nullptr) CHECK(find_by_id(parts_in(dressed), prop->parent)->labels[prop->attach] == "hand");
}

TEST_CASE("Cloth follows a fitted body's run, untorn", "[body][cases][models]") {
  SKIP_WITHOUT_MODELS();
  const std::string name = GENERATE("gown", "skirt", "cape");
  CAPTURE(name);
  const Snapshot dressed = rigged_case(name);
  CHECK(growth_in_run(dressed) < kUntornCloth);
  // The run covers several metres, and no hem swings farther than a leg is long.
  CHECK(stray_in_run(dressed, "body/hips") < kWomansHips.y);
}

TEST_CASE("A prop moves with a fitted hand, and stays straight", "[body][cases][models]") {
  SKIP_WITHOUT_MODELS();
  const std::string name = GENERATE("staff", "sword");
  CAPTURE(name);
  CHECK(stray_in_run(rigged_case(name), "body/hand_R") < 1e-3F);
}

TEST_CASE("A tail's skin follows the tail, untorn", "[body][cases][models]") {
  SKIP_WITHOUT_MODELS();
  const Snapshot woman = rigged_case("tail");
  const MeshItem& tail = woman.document.setup.meshes.back();
  const std::vector<Vec3>& positions = tail.mesh->positions;
  const int tip = best_index(count(positions), [&](int v) { return distance(positions[v], kWomansHips); });
  CHECK(weight_of_role(woman, tail.skin, tip, PartKind::tail) == Approx(1));
  CHECK(growth_in_run(woman) < kUntornSkin);
}

TEST_CASE("In mid-stride, a thigh is on the side of its own arm", "[body][cases][models]") {
  SKIP_WITHOUT_MODELS();
  const Snapshot man = rigged_case("mid_stride");
  check_is_a_sure_biped(man);
  const Vec3 left = place_of(man, "body/upper_arm_L") - place_of(man, "body/upper_arm_R");
  CHECK(angle_between(place_of(man, "body/thigh_L") - place_of(man, "body/thigh_R"), left) < kPi / 4);
}

TEST_CASE("A big head does not lift the hips", "[body][cases][models]") {
  SKIP_WITHOUT_MODELS();
  const Snapshot knight = rigged_case("big_head");
  check_is_a_sure_biped(knight);
  CHECK(std::abs(place_of(knight, "body/hips").y - 0.41F) < 0.03F * knight.scene->size());
}

TEST_CASE("Floors, specks and loose vertices do not steer the fit", "[body][cases][models]") {
  SKIP_WITHOUT_MODELS();
  const std::string name = GENERATE("spider_on_floor", "spider_far_speck", "spider_loose_vertex");
  CAPTURE(name);
  Snapshot plain = open_model("creatures/spider.glb");
  perform(plain, "rig");
  const Snapshot spider = rigged_case(name);
  CHECK(role_count(spider, PartKind::leg) == 8);
  CHECK(skeleton_gap(plain, spider) < 0.03F * plain.scene->size());
  const MeshItem* floor = find_by_name(spider.document.setup.meshes, "floor");
  REQUIRE((floor != nullptr) == (name == "spider_on_floor"));
  if (floor != nullptr) CHECK(floor->skin.empty());
}

TEST_CASE("A flat mesh is refused, whatever the template", "[body][cases]") {
  Snapshot flat = have_models() ? open_model("cases/bodies/flat.obj") : Snapshot{document_of(sheet(5, 1))};
  CHECK_THROWS_WITH(perform(flat, "rig"), Contains("flat"));
  for (const std::string& name : template_names())
    CHECK_THROWS_WITH(perform(flat, "rig", {"template=" + name}), Contains("flat"));
}
