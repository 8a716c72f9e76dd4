#include "core/mesh/thinned_surface.h"
#include "core/mesh/topology.h"
#include "core/shape/pieces.h"
#include "rig/common/skin/bind.h"
#include "rig/common/skin/weight_edits.h"
#include "rig/examples/loft.h"
#include "rig/framework/authoring/rigging_edits.h"
#include "tests/support/testing.h"

namespace {

Snapshot bound(Mesh mesh) {
  Document document = sausage().document;
  document.setup.meshes = document_of(std::move(mesh)).setup.meshes;
  document.setup.nodes.edit().push_back({"carrier", "carrier"});
  return Snapshot{document}.edited([](Document& next, const Scene& scene) { bind_meshes(next, scene, {}); });
}

Mesh clean_mesh() {
  Mesh mesh = *sausage().document.setup.meshes[0].mesh;
  mesh.corner_uvs.clear();
  mesh.corner_normals.clear();
  mesh.polygon_slots.clear();
  return mesh;
}

// The clean mesh's vertices stay first, in their order.
Mesh damaged(const std::string& how, Dice& dice) {
  const Mesh clean = clean_mesh();
  Mesh mesh{clean.positions};
  const auto add_vertex = [&](Vec3 place) {
    mesh.positions.push_back(place);
    return count(mesh.positions) - 1;
  };
  for (int p = 0; p < clean.polygon_count(); ++p) {
    std::vector<int> corners(clean.polygon(p).begin(), clean.polygon(p).end());
    const Vec3 first = mesh.positions[corners[0]];
    const bool hit = dice.below(8) == 0;
    if (hit && how == "holes") continue;
    if (hit && how == "flipped normals") std::ranges::reverse(corners);
    if (hit && how == "non-manifold edges")
      mesh.add_polygon({corners[0], corners[1], add_vertex(first * Vec3(1.2F, 1, 1.2F))});
    if (hit && how == "degenerate faces") {
      mesh.add_polygon({corners[0], corners[0], corners[1]});
      mesh.add_polygon({corners[0], corners[1], add_vertex(mix(first, clean.positions[corners[1]], 0.5F))});
    }
    if (hit && how == "stray islands")
      mesh.add_polygon(
          {add_vertex(2.F * first), add_vertex(2.F * first + kX * 0.01F), add_vertex(2.F * first + kY * 0.01F)});
    for (int& corner : corners) {
      if (hit && how == "duplicate vertices") corner = add_vertex(clean.positions[corner]);
    }
    mesh.add_polygon(corners);
    if (how == "a single-sided membrane" && first.x > 0.15F && std::abs(first.z) < 1e-3F) {
      const Vec3 beside = mesh.positions[corners.back()];
      mesh.add_polygon({corners[0], corners.back(), add_vertex(beside + kX), add_vertex(first + kX)});
    }
  }
  if (how == "overlapping parts") {
    Mesh sleeve = tube(8, 12, 1.5F, 0.24F);
    transform_mesh(sleeve, to_matrix({{0, 0.7F, 0}}));
    append_mesh(mesh, sleeve);
  }
  return mesh;
}

// Two legs, 2 cm apart, below a hip and a root on the floor.
Snapshot two_legs() {
  Mesh mesh;
  add_piece(mesh, loft({{{0.11F, 0.1F, 0}, 0.1F, 0.1F}, {{0.11F, 2, 0}, 0.1F, 0.1F}}, 12, 24, kZ), 0, true);
  add_piece(mesh, loft({{{0, 1.9F, 0}, 0.25F, 0.15F}, {{0, 2.6F, 0}, 0.25F, 0.15F}}, 12, 6, kZ), 0);
  add_piece(mesh, ball({0.1F, 2.4F, 0.15F}, 0.02F), 0, true);
  Document document = document_of(mesh);
  add_chain(document, {{0, 0, 0}, {0, 2.1F, 0}, {0, 2.4F, 0}});
  for (const Side side : {Side::left, Side::right}) {
    const std::string thigh = std::string("thigh") + suffix_of(side), shin = std::string("shin") + suffix_of(side);
    append(document.setup.nodes.edit(),
           std::array{Node{thigh, thigh, "j1", NodeKind::joint, {{0.11F * sign_of(side), -0.2F, 0}}},
                      Node{shin, shin, thigh, NodeKind::joint, {{0, -0.9F, 0}}}});
  }
  return Snapshot{document}.edited([](Document& next, const Scene& scene) { bind_meshes(next, scene, {}); });
}

float weight_near(const Snapshot& snapshot, Vec3 place, const Id& joint) {
  const MeshItem& item = snapshot.document.setup.meshes[0];
  const int vertex =
      best_index(count(item.mesh->positions), [&](int v) { return -distance(item.mesh->positions[v], place); });
  return weight_of((*item.skin.weights)[vertex], index_of(item.skin.joints, joint));
}

Snapshot painted(const Snapshot& snapshot, Vec3 place, const Brush& brush) {
  Pose pose = pose_of(snapshot);
  const DeformedMesh posed = deform_all(*snapshot.scene, pose)[0];
  const SurfaceHit hit = *SurfaceQuery(surface_of(snapshot)).nearest(place);
  return snapshot.edited([&](Document& document, const Scene& scene) {
    paint_weights(document, scene, "mesh", brush, posed, hit.point.triangle, hit.position);
  });
}

}  // namespace

TEST_CASE("A damaged mesh moves as the clean one does", "[binding]") {
  const std::string how =
      GENERATE("holes", "flipped normals", "non-manifold edges", "degenerate faces", "stray islands",
               "duplicate vertices", "a single-sided membrane", "overlapping parts");
  Dice dice(GENERATE(1, 2));
  CAPTURE(how);
  const Mesh mesh = damaged(how, dice);
  REQUIRE_FALSE(mesh == clean_mesh());
  const Snapshot clean = bound(clean_mesh()), broken = bound(mesh);
  for (const VertexWeights& weights : *broken.document.setup.meshes[0].skin.weights) {
    float sum = 0;
    for (const Influence& each : weights) sum += each.weight;
    REQUIRE(sum == Approx(1));
  }
  const std::vector<Vec3> expected = surface_of(clean, kBent).positions, moved = surface_of(broken, kBent).positions;
  const int originals = count(clean.document.setup.meshes[0].mesh->positions);
  float worst = 0, sum = 0;
  for (const int v : mesh.corner_vertices) {
    const float gap = v < originals ? distance(expected[v], moved[v]) / clean.scene->size() : 0;
    worst = std::max(worst, gap);
    sum += gap;
  }
  CHECK(sum / count(mesh.corner_vertices) < 0.002F);
  CHECK(worst < 0.03F);
  for (int v = originals; v < count(mesh.positions) && how == "duplicate vertices"; ++v)
    REQUIRE(moved[v] == moved[index_of(mesh.positions, mesh.positions[v])]);
}

TEST_CASE("Weights follow the inside of the body", "[binding]") {
  const Snapshot legs = two_legs();
  const Vec3 inner_knee(0.01F, 1, 0);
  CHECK(weight_near(legs, inner_knee, "thigh_L") + weight_near(legs, inner_knee, "shin_L") > 0.999F);
  CHECK(weight_near(legs, inner_knee + kY * 0.08F, "shin_L") == Approx(0.25).margin(0.2));
  CHECK(weight_near(legs, inner_knee - kY * 0.08F, "shin_L") == Approx(0.75).margin(0.2));
  CHECK(weight_near(legs, {0.2F, 1.1F, 0}, "shin_L") ==
        Approx(weight_near(legs, {-0.2F, 1.1F, 0}, "shin_R")).margin(1e-3));
  CHECK(weight_near(legs, {0.01F, 0.1F, 0}, "j0") == 0);
  CHECK(weight_near(legs, {0.1F, 2.42F, 0.16F}, "j2") ==
        weight_near(legs, {0.1F, 2.38F, 0.165F}, "j2"));  // the eye is rigid
}

TEST_CASE("Binding says what is wrong with its input", "[binding]") {
  CHECK_THROWS_WITH(bound(Mesh{{kX, kY}}), Contains("skin") && Contains("triangles"));
  Mesh not_finite = clean_mesh();
  not_finite.positions[3].x = std::nanf("");
  CHECK_THROWS_WITH(bound(not_finite), Contains("skin"));
  CHECK_THROWS_WITH(Snapshot{document_of(clean_mesh())}.edited(
                        [](Document& document, const Scene& scene) { bind_meshes(document, scene, {}); }),
                    Contains("skin") && Contains("no skeleton"));
}

TEST_CASE("Paint stays on its own limb, mirrors on request, respects locks and survives binding", "[binding]") {
  const Vec3 place(0.01F, 0.5F, 0), across(-0.01F, 0.5F, 0);
  Brush brush{Brush::Mode::replace, "thigh_L", 1, 1, 0.2F};
  const Snapshot one_side = painted(two_legs(), place, brush);
  CHECK(weight_near(one_side, place, "thigh_L") == Approx(1));
  CHECK(weight_near(one_side, across, "thigh_L") == 0);
  CHECK(weight_near(
            one_side.edited([](Document& document, const Scene& scene) { bind_meshes(document, scene, {}, true); }),
            place, "thigh_L") == Approx(1));
  CHECK(weight_near(one_side.edited([](Document& document, const Scene& scene) {
          mirror_weights(document, scene, "mesh", Side::left);
        }),
                    across, "thigh_R") == Approx(1));
  CHECK(weight_near(painted(one_side, place, {Brush::Mode::smooth, "thigh_L", 1, 1, 0.6F}), place + kY * 0.08F,
                    "thigh_L") < weight_near(one_side, place + kY * 0.08F, "thigh_L"));
  const Snapshot locked = two_legs().edited(
      [](Document& document, const Scene& scene) { lock_joint(document, scene, "mesh", "shin_L", true); });
  CHECK(weight_near(painted(locked, place, brush), place, "shin_L") == Approx(weight_near(locked, place, "shin_L")));
  brush.symmetric = true;
  CHECK(weight_near(painted(two_legs(), place, brush), across, "thigh_R") == Approx(1));
}

TEST_CASE("Pruning leaves no small weight", "[binding]") {
  const Snapshot pruned =
      sausage().edited([](Document& document, const Scene& scene) { prune_weights(document, scene, "mesh", 0.2F); });
  for (const VertexWeights& weights : *pruned.document.setup.meshes[0].skin.weights)
    REQUIRE(used(weights).back().weight >= 0.2F);
}

TEST_CASE("Weights load onto another topology by position", "[binding]") {
  const Snapshot source = painted(sausage(), {0.2F, 0.5F, 0}, {Brush::Mode::replace, "j3", 1, 1, 0.6F});
  Notes notes;
  const Snapshot finer = bound(tube(60, 20, 3, 0.22F)).edited([&](Document& document, const Scene& scene) {
    load_weights(document, scene, weights_by_name(source.document, *source.scene, {}), {}, notes);
  });
  CHECK(weight_near(finer, {0.22F, 0.5F, 0}, "j3") > 0.95F);
  CHECK(weight_near(finer, {0.22F, 1.5F, 0}, "j1") == Approx(weight_near(source, {0.25F, 1.5F, 0}, "j1")).margin(0.05));
}

TEST_CASE("A mesh that is thinned for binding gets the weights of a plain one, with no steps", "[binding]") {
  constexpr int kRings = 701, kAround = 220;
  static_assert(kRings * kAround > kMostStudiedVertices);
  const Snapshot fine = bound(tube(kRings, kAround, 3, 0.2F)), plain = bound(tube(141, 44, 3, 0.2F));
  for (const float height : {0.3F, 0.9F, 1.05F, 1.5F, 1.95F, 2.1F}) {
    CAPTURE(height);
    CHECK(weight_near(fine, {0.2F, height, 0}, "j1") ==
          Approx(weight_near(plain, {0.2F, height, 0}, "j1")).margin(0.05));
  }
  const MeshItem& item = fine.document.setup.meshes[0];
  const int joint = index_of(item.skin.joints, Id("j1"));
  float steepest = 0;
  for (const auto& [a, b, c] : vertex_triangles(*item.mesh))
    steepest = std::max(
        steepest, std::abs(weight_of((*item.skin.weights)[a], joint) - weight_of((*item.skin.weights)[b], joint)));
  CHECK(steepest < 0.04F);
}

TEST_CASE("Thinning keeps a surface's pieces, borders and thin rods", "[binding]") {
  Mesh mesh = tube(200, 100, 2, 0.2F);
  append_mesh(mesh, tube(200, 100, 2, 0.201F));
  append_mesh(mesh, tube(200, 3, 2, 0.002F));
  const TriangleMesh fine = weld(mesh.positions, vertex_triangles(mesh)).mesh;
  const ThinnedSurface thinned(fine, 15'000);
  CHECK(count(thinned.mesh.positions) <= 15'000);
  const std::vector<SurfacePiece> before = find_pieces(fine).pieces, after = find_pieces(thinned.mesh).pieces;
  REQUIRE(count(after) == 3);
  for (int p = 0; p < 3; ++p) CHECK(after[p].area == Approx(before[p].area).epsilon(0.02));
  const std::vector<SurfacePoint> points = thinned.points_under(fine.positions);
  float farthest = 0;
  for (int v = 0; v < count(points); ++v)
    farthest = std::max(
        farthest, distance(points[v].interpolate(thinned.mesh.positions, thinned.mesh.triangles), fine.positions[v]));
  CHECK(farthest < 0.005F);
}

TEST_CASE("A corrective shape follows a joint's angle", "[binding]") {
  Snapshot scene = sausage();
  set(scene, {{{"j1", "rx"}, 80}});
  scene.apply([&](Document& document, const Scene& built) {
    drive_by_joint_angle(document, built, pose_of(scene), "j1", {"mesh", "bulge"});
  });
  for (const auto& [angle, weight] : {std::pair{0.F, 0.F}, {40.F, 0.5F}, {80.F, 1.F}}) {
    set(scene, {{{"j1", "rx"}, angle}});
    CHECK(pose_of(scene).channels[scene.scene->channel({"mesh", "bulge"})] == Approx(weight).margin(1e-3));
  }
}

TEST_CASE("Fresh weights move real creatures nearly as their artists' do", "[binding][models]") {
  SKIP_WITHOUT_MODELS();
  const std::string name = GENERATE("bird_rigged", "dragon_rigged", "spider_rigged", "horse_rigged", "human_rigged",
                                    "fox", "songbird_rigged");
  CAPTURE(name);
  const Snapshot theirs = open_model("creatures/" + name + ".glb"),
                 ours = theirs.edited([](Document& document, const Scene& scene) { bind_meshes(document, scene, {}); });
  double sum = 0, samples = 0;
  for (const Clip& clip : theirs.document.clips) {
    const Cursor at{clip.name, -1, 0.4F * clip.seconds};
    const std::vector<Vec3> expected = surface_of(theirs, at).positions, moved = surface_of(ours, at).positions;
    for (int v = 0; v < count(moved); ++v, ++samples) sum += distance(expected[v], moved[v]);
  }
  CHECK(sum / samples < 0.004 * bounds_of(surface_of(theirs).positions).diagonal());
}
