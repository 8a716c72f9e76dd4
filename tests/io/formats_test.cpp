#include "rig/framework/authoring/document_edits.h"
#include "rig/framework/document/unscaler.h"
#include "tests/io/gltf_text.h"
#include "tests/io/same_motion.h"

TEST_CASE("Files from Maya, Max and Blender pose as those programs posed them", "[files][models]") {
  SKIP_WITHOUT_MODELS();
  // The time is the file's own. An OBJ is in the file's units; a negative unit says that Z is up in it.
  const auto [name, posed, take, seconds, metres] = GENERATE(table<std::string, std::string, std::string, float, float>(
      {{"maya_sausage", "_wiggle_10", "wiggle", 10 / 24.F, 0.01F},
       {"maya_sausage", "_spin_7", "spin", 27 / 24.F, 0.01F},
       {"maya_sausage", "_deform_8", "deform", 2.F, 0.01F},
       {"maya_sausage_ascii", "_wiggle_10", "wiggle", 10 / 24.F, 0.01F},
       {"maya_sausage_ascii", "_spin_7", "spin", 27 / 24.F, 0.01F},
       {"maya_sausage_ascii", "_deform_8", "deform", 2.F, 0.01F},
       {"maya_skin", "_0", "", 0.F, 0.01F},
       {"maya_skin", "_4", "", 4 / 24.F, 0.01F},
       {"maya_skin", "_8", "", 8 / 24.F, 0.01F},
       {"maya_blend", "_1", "", 1 / 24.F, 0.01F},
       {"maya_blend", "_30", "", 30 / 24.F, 0.01F},
       {"maya_blend", "_65", "", 65 / 24.F, 0.01F},
       {"maya_blend", "_120", "", 5.F, 0.01F},
       {"maya_pivots", "", "-", 0.F, 0.01F},
       {"maya_child_pivots", "", "", 0.F, 0.01F},
       {"maya_child_pivots", "_6", "", 0.25F, 0.01F},
       {"maya_child_pivots", "_12", "", 0.5F, 0.01F},
       {"maya_post_rotate", "", "-", 0.F, 0.01F},
       {"maya_parented", "", "-", 0.F, 0.01F},
       {"maya_inherit_scale", "_0", "", 0.F, 0.01F},
       {"maya_inherit_scale", "_3", "", 3 / 24.F, 0.01F},
       {"maya_inherit_scale", "_7", "", 7 / 24.F, 0.01F},
       {"maya_dual_quat", "", "-", 0.F, 0.01F},
       {"max_skin", "_5", "", 5 / 30.F, -0.01F},
       {"max_skin", "_15", "", 0.5F, -0.01F},
       {"max_geometry", "", "-", 0.F, -0.0254F},
       {"blender_sausage", "_base_0", "Base", 0.F, 1.F},
       {"blender_sausage", "_spin_15", "Spin", 15 / 24.F, 1.F},
       {"blender_sausage", "_wiggle_20", "Wiggle", 20 / 24.F, 1.F},
       {"blender_shapes", "_5", "", 5 / 24.F, 1.F},
       {"blender_shapes", "_15", "", 15 / 24.F, 1.F},
       {"blender_shapes", "_25", "", 25 / 24.F, 1.F},
       {"blender_z_up", "", "-", 0.F, 1.F},
       {"blender_mirrored", "", "-", 0.F, 1.F}}));
  CAPTURE(name, posed);
  TriangleMesh expected = surface_of(open_model("formats/" + name.substr(0, name.find("_ascii")) + posed + ".obj"));
  for (Vec3& at : expected.positions) at = std::abs(metres) * (metres < 0 ? Vec3(at.x, at.z, -at.y) : at);

  const Snapshot model = open_model("formats/" + name + ".fbx").edited([](Document& document, const Scene&) {
    // blender_z_up.obj has only the cube.
    std::erase_if(document.setup.meshes, [](const MeshItem& mesh) { return mesh.name == "Cone"; });
  });
  Cursor cursor;
  for (const Clip& clip : model.document.clips) {
    if (clip.name.ends_with(take))
      cursor = {clip.name, -1, std::max(seconds - model.document.origin->clip_starts.at(clip.name), 0.F)};
  }
  CHECK(shape_gap(expected, surface_of(model, cursor)) <= 1e-4F);
}

TEST_CASE("Every animated model survives export", "[exports][models]") {
  SKIP_WITHOUT_MODELS();
  int tried = 0;
  for (const char* folder : {"formats", "creatures"}) {
    for (const auto& entry : std::filesystem::directory_iterator(model_path(folder))) {
      const std::string name = entry.path().filename();
      if (!contains(std::array{".fbx", ".glb", ".gltf"}, extension_of(name)) || name.contains("v6100") ||
          entry.file_size() > 1'500'000)
        continue;
      Snapshot original = open_file(entry.path());
      if (original.document.clips.empty()) continue;
      CAPTURE(name);
      original.document.clips.resize(std::min(count(original.document.clips), 3));
      check_same_motion(original, round_trip(original, "out.fbx"));
      if (name != "maya_dual_quat.fbx") check_same_motion(original, round_trip(original, "out.glb"));
      ++tried;
    }
  }
  CHECK(tried > 20);
}

TEST_CASE("FBX 6 is refused, with how to save it instead", "[files][models]") {
  SKIP_WITHOUT_MODELS();
  CHECK_THROWS_WITH(open_model("formats/maya_pivots_v6100.fbx"),
                    Contains("maya_pivots_v6100.fbx") && Contains("6.1") && Contains("save"));
}

TEST_CASE("Concave polygons are cut along their inside, and names keep their letters", "[files][models]") {
  SKIP_WITHOUT_MODELS();
  for (const MeshItem& item : open_model("formats/maya_ngon.fbx").document.setup.meshes) {
    const Mesh& mesh = *item.mesh;
    for (int p = 0; p < mesh.polygon_count(); ++p) {
      std::vector<Triangle> corners;
      triangulate_polygon(mesh, p, corners);
      Vec3 signed_area(0);
      float area = 0;
      for (Triangle triangle : corners) {
        for (int& corner : triangle) corner = mesh.corner_vertices[corner];
        signed_area += area_normal(mesh.positions, triangle);
        area += length(area_normal(mesh.positions, triangle));
      }
      REQUIRE(area == Approx(length(signed_area)).epsilon(1e-3));
    }
  }
  for (const char* name : {"formats/maya_unicode.fbx", "formats/max_unicode.fbx"}) {
    const Snapshot model = open_model(name);
    const std::string mesh = model.document.setup.meshes.at(0).name;
    CHECK(std::ranges::any_of(mesh, [](unsigned char letter) { return letter > 127; }));
    for (const char* out : {"out.fbx", "out.glb"})
      CHECK(round_trip(model, out).document.setup.meshes.at(0).name == mesh);
  }
}

TEST_CASE("Sparse accessors, and stepped, linear and cubic keys, are read", "[files][models]") {
  SKIP_WITHOUT_MODELS();
  CHECK(open_model("formats/sparse.gltf").scene->bounds.extent().y == Approx(4));
  const Snapshot cubes = open_model("formats/interpolation_test.gltf");
  std::multiset<int> percents;
  for (const Clip& clip : cubes.document.clips) {
    if (!clip.name.contains("Translation")) continue;
    const Curve& curve =
        std::ranges::find_if(*clip.curves, [](const auto& entry) { return entry.first.channel == "ty"; })->second;
    const Key &from = curve.keys()[0], &to = curve.keys()[1];
    const Id node = clip.curves->begin()->first.item;
    const auto height = [&](float seconds) { return place_of(cubes, node, {clip.name, -1, seconds}).y; };
    percents.insert(static_cast<int>(std::lround(100 * (height(mix(from.time, to.time, 0.25F)) - height(from.time)) /
                                                 (height(to.time) - height(from.time)))));
  }
  // A quarter of the way between two keys; the cubic has flat ends.
  CHECK(percents == std::multiset{0, 16, 25});
}

TEST_CASE("A file from Maya goes back as it came", "[files][models]") {
  SKIP_WITHOUT_MODELS();
  const std::string name = GENERATE("maya_sausage", "maya_skin", "maya_inherit_scale", "maya_dual_quat", "maya_blend");
  CAPTURE(name);
  Snapshot original = open_model("formats/" + name + ".fbx");
  original.apply([](Document& document, const Scene&) { set_setting(document, "export.target", "maya"); });
  const Snapshot back = round_trip(original, "out.fbx");
  check_same_motion(original, back);

  const Origin &before = *original.document.origin, &after = *back.document.origin;
  CHECK(after.frames_per_second == before.frames_per_second);
  CHECK(after.metres_per_unit == Approx(before.metres_per_unit));
  CHECK(after.clip_starts == before.clip_starts);
  const auto parent_name = [](const Origin& origin, const Origin::Node& node) {
    const Origin::Node* parent = find_by_id(origin.nodes, node.parent);
    if (parent != nullptr && is_unscaler(parent->id)) parent = find_by_id(origin.nodes, parent->parent);
    // Import puts a skeleton below a skin that has keys of its own; in the file it was at the top.
    return parent == nullptr || !parent->mesh.empty() ? "" : parent->name;
  };
  for (const Origin::Node& node : before.nodes) {
    const int own = original.scene->node(node.id);
    if (own < 0 || original.scene->nodes[own].kind != NodeKind::joint || is_unscaler(node.id)) continue;
    CAPTURE(node.name);
    const Origin::Node* same = find_by_name(after.nodes, node.name);
    REQUIRE(same != nullptr);
    CHECK(parent_name(after, *same) == parent_name(before, node));
    CHECK(angle_between(same->orient, node.orient) < 1e-4F);
    CHECK(same->order == node.order);
  }
  const MeshItem &mesh = original.document.setup.meshes.at(0), &again = back.document.setup.meshes.at(0);
  CHECK(again.mesh->corner_vertices == mesh.mesh->corner_vertices);
  CHECK(again.skin.method == mesh.skin.method);
  CHECK(most_influences(*again.skin.weights) == most_influences(*mesh.skin.weights));
}
