#include "rig/coat/coat_edits.h"
#include "rig/skin/bind.h"
#include "tests/bench/bench.h"
#include "tests/support/coat_measures.h"

namespace pinion::bench {
namespace {

Snapshot coated(const Snapshot& bare, double feathers) {
  return bare.edited([&](Document& document, const Scene&) { add_coat(document, {}, {}, {{"coat.count", feathers}}); });
}

// Keys, the schedule, the skin, and every feather's place and turn.
double per_frame(const Snapshot& creature) {
  constexpr int kFrames = 20;
  const Scene& scene = *creature.scene;
  const Playback playback = playback_at(creature.document, scene, {"wave"});
  Pose pose;
  std::vector<DeformedMesh> meshes;
  std::vector<Placement> placed;
  const auto play = [&] {
    for (int frame = 0; frame < kFrames; ++frame) {
      const float seconds = static_cast<float>(frame) / kFrames;
      playback.pose_at(seconds, pose);
      deform_all(scene, pose, meshes);
      place_coat(*scene.coats[0], scene, playback, seconds, pose, meshes, placed);
    }
  };
  return milliseconds(scene.coats[0]->size() > 10'000 ? 5 : 200, play) / kFrames;
}

}  // namespace

void anchors(Figures& figures) {
  const Snapshot tube{waving_tube(20'000, 100)};
  figures.emplace_back("anchors_1k_on_20k_ms", per_frame(coated(tube, 1000)));
  std::optional<Snapshot> dense;
  figures.emplace_back("anchors_100k_scatter_ms", milliseconds(2, [&] { dense = coated(tube, 100'000); }));
  figures.emplace_back("anchors_100k_evaluate_ms", per_frame(*dense));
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
  const Snapshot bound = exported.edited([](Document& document, const Scene&) {
    std::erase_if(document.setup.nodes.edit(), [](const Node& node) { return node.name.starts_with("coat_"); });
    MeshItem& coat = *find_by_name(document.setup.meshes, "coat");
    coat.skin = find_by_name(document.setup.meshes, "skin")->skin;
    coat.skin.weights = Weights(coat.mesh->positions.size(), {{{0, 1}}});
  });
  ways["automatic_weights"] = test::exported_coat(
      bound.edited([](Document& document, const Scene& scene) { bind_meshes(document, scene, {}); }), bent);
  const Deformer& coat =
      *exported.scene->rig().meshes[exported.scene->mesh(find_by_name(exported.scene->meshes, "coat")->id)].deformer;
  for (int v = 0; v < count(rest.positions); ++v) {
    const int parent = nearest(skin.positions, roots[coat.weights_of(v)[0].joint].position);
    ways["vertex_parents"].positions[v] += bent_skin.positions[parent] - skin.positions[parent];
  }

  for (const auto& [name, feathers] : ways) {
    float slide = 0;
    for (int f = 0; f < count(roots); ++f)
      slide = std::max(slide, distance(feathers.positions[nearest(rest.positions, roots[f].position)], sockets[f]));
    figures.emplace_back("slide_" + name + "_percent", 100 * slide / bare.scene->size());
    const char* pictures = std::getenv("PINION_BEND_FOLDER");
    if (pictures == nullptr) continue;
    Document shown = test::document_of({});
    shown.setup.meshes.clear();
    for (const TriangleMesh* part : {&bent_skin, &feathers}) {
      MeshItem& item = shown.setup.meshes.emplace_back(
          MeshItem{shown.new_id("mesh"),
                   name,
                   "carrier",
                   Mesh{part->positions},
                   {part == &feathers ? Material{.colour = {0.8F, 0.25F, 0.05F, 1}} : Material()}});
      for (const Triangle& triangle : part->triangles) item.mesh.edit().add_polygon(triangle);
    }
    test::write({shown}, FilePath(pictures) / (name + ".pinion"));
  }
}

}  // namespace pinion::bench
