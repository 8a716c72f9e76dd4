#include "core/binding/binder.h"
#include "core/binding/transfer.h"
#include "rig/common/skin/bind.h"
#include "rig/examples/loft.h"
#include "tests/support/skin_measures.h"
#include "tests/support/testing.h"
#include "tests/support/walk_measures.h"

namespace {

void add_rod(TriangleMesh& surface, Vec3 from, Vec3 to, float radius) {
  const Mesh rod = loft({{from, radius, radius}, {to, radius, radius}}, 12, 24, kZ);
  surface.add(rod.positions, vertex_triangles(rod));
}

// The woman of the cases, bound to model-labelled joints, with her arms and legs drawn in by these angles.
Snapshot bound_woman(const std::string& file, float arms_in = 0, float legs_in = 0) {
  return open_model("cases/bodies/" + file)
      .edited([&](Document& document, const Scene&) {
        std::map<Id, Vec3> places{{"", Vec3(0)}};
        const auto add = [&](const Id& id, const Id& parent, Vec3 place) {
          places[id] = place;
          document.setup.nodes.edit().push_back({id, id, parent, NodeKind::joint, {place - places.at(parent)}});
        };
        add("hips", "", {0, 0.88F, 0});
        add("spine", "hips", {0, 1.1F, 0.02F});
        add("chest", "spine", {0, 1.33F, 0.02F});
        add("neck", "chest", {0, 1.51F, -0.03F});
        add("head", "neck", {0, 1.64F, 0.01F});
        const auto add_limb = [&](Side side, Id parent, const std::vector<std::pair<Id, Vec3>>& joints, float angle) {
          const Vec3 top = joints.front().second;
          for (const auto& [name, place] : joints) {
            add(name + suffix_of(side), parent,
                (top + angleAxis(-angle, kZ) * (place - top)) * Vec3(sign_of(side), 1, 1));
            parent = name + suffix_of(side);
          }
        };
        for (const Side side : {Side::left, Side::right}) {
          add_limb(
              side, "chest",
              {{"arm", {0.15F, 1.44F, -0.04F}}, {"forearm", {0.34F, 1.25F, -0.07F}}, {"hand", {0.52F, 1.06F, -0.06F}}},
              arms_in);
          add_limb(side, "hips",
                   {{"thigh", {0.1F, 0.88F, 0}},
                    {"shin", {0.09F, 0.45F, -0.05F}},
                    {"foot", {0.09F, 0.09F, -0.05F}},
                    {"toe", {0.08F, 0.03F, 0.1F}}},
                   legs_in);
        }
      })
      .edited([](Document& document, const Scene& scene) { bind_meshes(document, scene, {}); });
}

}  // namespace

TEST_CASE("A folded limb that sinks into the trunk keeps its weights, and leaves the trunk's", "[binding]") {
  TriangleMesh surface;
  add_rod(surface, {0, 0, 0}, {0, 2, 0}, 0.3F);
  const int trunk = count(surface.positions);
  add_rod(surface, {0.34F, 1.9F, 0}, {0.34F, 0.2F, 0}, 0.07F);
  const std::vector<Bone> bones{{0, {0, 0, 0}, {0, 1, 0}},
                                {1, {0, 1, 0}, {0, 2, 0}},
                                {2, {0.34F, 1.9F, 0}, {0.34F, 1.1F, 0}},
                                {3, {0.34F, 1.1F, 0}, {0.34F, 0.2F, 0}}};
  const Weights weights = bind_to_bones(surface, bones, std::array{-1, 0, 1, 2}, {});
  for (int v = 0; v < count(weights); ++v) {
    if (surface.positions[v].y > 0.9F) continue;
    CAPTURE(v, surface.positions[v].y);
    REQUIRE(weight_of(weights[v], 2) + weight_of(weights[v], 3) == Approx(v < trunk ? 0 : 1).margin(0.02));
  }
}

TEST_CASE("A staff is rigid on what grips it, or on a bone of its own", "[binding]") {
  TriangleMesh surface;
  add_rod(surface, {0, 0, 0}, {0, 2, 0}, 0.2F);
  add_rod(surface, {0.1F, 1.5F, 0}, {0.9F, 1.5F, 0}, 0.06F);
  const int body = count(surface.positions);
  add_rod(surface, {0.85F, 0, 0}, {0.85F, 2.2F, 0}, 0.02F);
  std::vector<Bone> bones{{0, {0, 0, 0}, {0, 1, 0}},
                          {1, {0, 1, 0}, {0, 2, 0}},
                          {2, {0.15F, 1.5F, 0}, {0.6F, 1.5F, 0}},
                          {3, {0.6F, 1.5F, 0}, {0.9F, 1.5F, 0}}};
  const bool has_bone = GENERATE(false, true);
  if (has_bone) bones.push_back({.joint = 4, .start = {0.85F, 1.5F, 0}, .end = {0.85F, 0, 0}, .is_prop = true});
  const Weights weights = bind_to_bones(surface, bones, std::array{-1, 0, 1, 2, 3}, {});
  for (int v = 0; v < body; ++v) REQUIRE(weight_of(weights[v], 4) == 0);
  for (int v = body; v < count(weights); ++v) REQUIRE(weight_of(weights[v], has_bone ? 4 : 3) == 1);
}

TEST_CASE("A floor and a speck stay behind when the creature moves", "[binding]") {
  Mesh mesh = *spider().document.setup.meshes[0].mesh;
  const int own = count(mesh.positions);
  const Box box = bounds_of(mesh.positions);
  const float size = box.diagonal();
  append(mesh.positions,
         std::array{Vec3(-size, box.low.y, -size), Vec3(-size, box.low.y, size), Vec3(size, box.low.y, 0)});
  append(mesh.positions,
         std::array{Vec3(20 * size), Vec3(20 * size) + 0.01F * size * kX, Vec3(20 * size) + 0.01F * size * kY});
  mesh = Mesh{mesh.positions, mesh.polygon_starts, mesh.corner_vertices};
  mesh.add_polygon({own, own + 1, own + 2});
  mesh.add_polygon({own + 3, own + 4, own + 5});
  Snapshot littered = spider().edited([&](Document& document, const Scene& scene) {
    document.setup.meshes[0].mesh = mesh;
    document.setup.meshes[0].skin.weights.edit().resize(own + 6, {{{0, 1}}});
    bind_meshes(document, scene, {});
  });
  set(littered, {{{"body/root_ctl", "tx"}, 1}});
  const std::vector<Vec3> moved = surface_of(littered).positions;
  for (int v = 0; v < own + 6; ++v) REQUIRE(moved[v].x - mesh.positions[v].x == Approx(v < own ? 1 : 0).margin(1e-4));
}

TEST_CASE("Transferred weights blend across a gap where nothing matches", "[binding]") {
  TriangleMesh legs;
  add_rod(legs, {-0.4F, 0, 0}, {-0.4F, 2, 0}, 0.1F);
  Weights weights(legs.positions.size(), {{{0, 1}}});
  add_rod(legs, {0.4F, 0, 0}, {0.4F, 2, 0}, 0.1F);
  weights.resize(legs.positions.size(), {{{1, 1}}});
  Mesh apron = sheet(21, 1);
  transform_mesh(apron, to_matrix({{0, 0.5F, 0.11F}}));
  const Weights filled = transferred_weights(legs, weights, {apron.positions, vertex_triangles(apron)});
  for (int v = 0; v < count(filled); ++v) {
    const float across = apron.positions[v].x;
    CAPTURE(across);
    // The nearest point alone would jump from 0 to 1 in the middle.
    REQUIRE(weight_of(filled[v], 1) == Approx(saturate(0.5F + across / 0.7F)).margin(0.08));
  }
}

TEST_CASE("Hands beside thighs and closed legs keep their own weights", "[binding][models]") {
  SKIP_WITHOUT_MODELS();
  const Snapshot hands = bound_woman("hands_at_sides.obj", 0.59F);
  const MeshItem& item = hands.document.setup.meshes[0];
  for (const std::string side : {"_L", "_R"}) {
    CHECK(most_shared(item.skin, "hand" + side, "thigh" + side) == 0);
    CHECK(most_shared(item.skin, "hand" + side, "hips") == 0);
  }
  for (int v = 0; v < count(item.mesh->positions); ++v) {
    if (item.mesh->positions[v].x > 0.2F)
      REQUIRE(weight_of((*item.skin.weights)[v], index_of(item.skin.joints, "thigh_L")) == 0);
  }
  const Snapshot legs = bound_woman("feet_together.obj", 0, 0.055F);
  for (const std::string joint : {"shin", "foot"})
    CHECK(most_shared(legs.document.setup.meshes[0].skin, joint + "_L", joint + "_R") == 0);
  CHECK(growth_in_run(hands) < 0.03F);
  CHECK(growth_in_run(legs) < 0.03F);
}

TEST_CASE("Cloth follows a run untorn, and what is held stays straight", "[binding][models]") {
  SKIP_WITHOUT_MODELS();
  for (const char* file : {"gown.obj", "skirt.obj", "cape.obj"}) {
    CAPTURE(file);
    const Snapshot dressed = bound_woman(file);
    const Skin& cloth = dressed.document.setup.meshes.back().skin;
    CHECK(growth_in_run(dressed) < 0.05F);
    const Id carrier = std::string_view(file) == "cape.obj" ? "chest" : "thigh_L";
    CHECK(most_shared(cloth, carrier, carrier) > 0.3F);
    CHECK(most_shared(cloth, "hand_L", "hand_L") == 0);
  }
  for (const char* file : {"staff.obj", "sword.obj"}) {
    const Snapshot armed = bound_woman(file);
    const Skin& prop = armed.document.setup.meshes.back().skin;
    for (const VertexWeights& weights : *prop.weights)
      REQUIRE(weight_of(weights, index_of(prop.joints, "hand_R")) == 1);
  }
}

TEST_CASE("Fresh weights pull no spikes out of skeletons that are uneven or loosely hung", "[binding][models]") {
  SKIP_WITHOUT_MODELS();
  const std::string file = GENERATE("man.fbx", "alien.fbx", "husky.glb", "cobra.fbx", "penguin/model.gltf");
  CAPTURE(file);
  const Snapshot theirs = open_model("zoo/" + file);
  const Snapshot ours = theirs.edited([](Document& document, const Scene& scene) { bind_meshes(document, scene, {}); });
  float spike = 0;
  for (const Clip& clip : theirs.document.clips) {
    const Cursor at{clip.name, -1, 0.4F * clip.seconds};
    const TriangleMesh expected = surface_of(theirs, at);
    const std::vector<Vec3> moved = surface_of(ours, at).positions;
    for (const auto& [a, b, c] : expected.triangles)
      spike = std::max(spike, distance(moved[a], moved[b]) - distance(expected.positions[a], expected.positions[b]));
  }
  CHECK(spike < 0.08F * bounds_of(surface_of(theirs).positions).diagonal());
}

TEST_CASE("A crotch is partly the pelvis's, and crossing ribbons keep their own joints", "[binding][models]") {
  SKIP_WITHOUT_MODELS();
  const auto [file, most_mean, most_spike] = GENERATE(
      table<std::string, float, float>({{"creatures/fox.glb", 0.0036F, 0.047F}, {"zoo/phoenix.glb", 0.0069F, 0.073F}}));
  CAPTURE(file);
  const Snapshot theirs = open_model(file);
  const Snapshot ours = theirs.edited([](Document& document, const Scene& scene) { bind_meshes(document, scene, {}); });
  constexpr int kMoments = 8;
  float mean = 0;
  float spike = 0;
  for (const Clip& clip : theirs.document.clips) {
    for (int moment = 0; moment < kMoments; ++moment) {
      const Cursor at{clip.name, -1, clip.seconds * static_cast<float>(moment) / (kMoments - 1)};
      const auto [expected, triangles] = surface_of(theirs, at);
      const std::vector<Vec3> moved = surface_of(ours, at).positions;
      for (int v = 0; v < count(moved); ++v)
        mean += distance(moved[v], expected[v]) /
                static_cast<float>(count(moved) * kMoments * count(theirs.document.clips));
      for (const auto& [a, b, c] : triangles)
        spike = std::max(spike, distance(moved[a], moved[b]) - distance(expected[a], expected[b]));
    }
  }
  const float size = bounds_of(surface_of(theirs).positions).diagonal();
  CHECK(mean < most_mean * size);
  CHECK(spike < most_spike * size);
}

TEST_CASE("Rigify's controls and mechanisms get no skin", "[binding][models]") {
  SKIP_WITHOUT_MODELS();
  const std::string file = GENERATE("rigify_full.glb", "rigify_def.fbx");
  CAPTURE(file);
  const Snapshot bound = open_model("cases/skeletons/" + file).edited([](Document& document, const Scene& scene) {
    bind_meshes(document, scene, {});
  });
  const Skin& skin = bound.document.setup.meshes.at(0).skin;
  for (const Id& joint : skin.joints) CHECK(bound.scene->name_of(joint).starts_with("DEF-"));
  for (const char* name : {"DEF-spine", "DEF-shoulder.L", "DEF-forearm.R", "DEF-shin.L", "DEF-spine.006"}) {
    const Id joint = find_by_name(bound.scene->nodes, name)->id;
    CAPTURE(name);
    CHECK(most_shared(skin, joint, joint) > 0.5F);
  }
}
