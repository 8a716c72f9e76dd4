#include "rig/coat/coat_edits.h"
#include "rig/common/skin/bind.h"
#include "tests/bench/bench.h"
#include "tests/support/coat_measures.h"

namespace pinion::bench {
namespace {

Mesh mesh_of(const TriangleMesh& surface) {
  Mesh mesh{surface.positions};
  for (const Triangle& triangle : surface.triangles) mesh.add_polygon(triangle);
  return mesh;
}

// One coat on one bend, attached in three ways. With PINION_BEND_FOLDER set, it leaves each there to be drawn.
void bend(Figures& figures) {
  const Cursor bent{"bend", -1, 1};
  const Snapshot bare = test::sausage().edited([](Document& document, const Scene&) {
    document.clips[0].curves =
        Curves{{{"j1", "rz"}, Curve({{0, 0}, {1, 60}})}, {{"j2", "rz"}, Curve({{0, 0}, {1, 80}})}};
  });
  const Snapshot anchored = bare.edited([](Document& document, const Scene&) {
    add_coat(document, {}, {}, {{"coat.count", 160.0}, {"coat.lift", 12.0}, {"coat.width", 0.6}});
  });
  const test::TemporaryFolder folder;
  test::write(anchored, folder / "anchors.glb");
  const Snapshot exported = test::open_file(folder / "anchors.glb");
  const TriangleMesh rest = test::exported_coat(exported, {}), skin = test::surface_of(bare),
                     bent_skin = test::surface_of(bare, bent);
  const std::vector<Placement> roots = test::placed(anchored);
  const std::vector<Vec3> sockets = test::sockets_of(anchored, roots, bent);
  const auto nearest = [](std::span<const Vec3> points, Vec3 place) {
    return best_index(count(points), [&](int v) { return -distance(points[v], place); });
  };

  std::map<std::string, TriangleMesh> ways{{"anchors", test::exported_coat(exported, bent)}, {"vertex_parents", rest}};
  const Snapshot bound = bare.edited([&](Document& document, const Scene& scene) {
    MeshItem coat{.id = "coat", .name = "coat", .mesh = mesh_of(rest), .skin = document.setup.meshes[0].skin};
    coat.skin.weights = Weights(rest.positions.size(), {{{0, 1}}});
    document.setup.meshes.push_back(coat);
    bind_meshes(document, scene, {});
  });
  ways["automatic_weights"] = test::exported_coat(bound, bent);
  const RigMesh& skinned =
      exported.scene->rig().meshes[exported.scene->mesh(find_by_name(exported.scene->meshes, "coat")->id)];
  const Deformer& coat = *skinned.deformer;
  const std::vector<int>& joints = skinned.joints;
  for (int v = 0; v < count(rest.positions); ++v) {
    const int parent =
        nearest(skin.positions, origin_of(exported.scene->rest_worlds[joints[coat.weights_of(v)[0].joint]]));
    ways["vertex_parents"].positions[v] += bent_skin.positions[parent] - skin.positions[parent];
  }

  for (const auto& [name, feathers] : ways) {
    float slide = 0;
    for (int f = 0; f < count(roots); ++f)
      slide = std::max(slide, distance(feathers.positions[nearest(rest.positions, roots[f].position)], sockets[f]));
    figures.add("slide_" + name + "_percent", 100 * slide / bare.scene->size());
    const char* pictures = std::getenv("PINION_BEND_FOLDER");
    if (pictures == nullptr) continue;
    Document shown = test::document_of({});
    shown.setup.meshes.clear();
    for (const TriangleMesh* part : {&bent_skin, &feathers}) {
      shown.setup.meshes.push_back({shown.new_id("mesh"),
                                    name,
                                    "carrier",
                                    mesh_of(*part),
                                    {part == &feathers ? Material{.colour = {0.8F, 0.25F, 0.05F, 1}} : Material()}});
    }
    test::write({shown}, FilePath(pictures) / (name + ".pinion"));
  }
}

const Job kBend{"bend", bend};

}  // namespace
}  // namespace pinion::bench
