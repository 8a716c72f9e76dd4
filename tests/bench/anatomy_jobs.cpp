#include "io/io.h"
#include "rig/body/fitting.h"
#include "rig/framework/scene/rest_shape.h"
#include "tests/bench/bench.h"
#include "tests/support/tube_surfaces.h"

namespace pinion::bench {
namespace {

// From a bare surface to a built rig. Gives its parts.
std::vector<Part> timed_rig(const TriangleMesh& surface, int runs, Cost& cost) {
  Mesh mesh{surface.positions};
  for (const Triangle& triangle : surface.triangles) mesh.add_polygon(triangle);
  const Snapshot bare{test::document_of(std::move(mesh))};
  Snapshot rigged;
  cost = {milliseconds(runs, [&] {
    Notes notes;
    rigged = bare.edited(
        [&](Document& document, const Scene& scene) { rig_from_shape(document, scene, {}, {}, {}, notes); });
  })};
  if (rigged.document.setup.meshes[0].skin.empty()) throw Error("the mesh was left unbound");
  return rigged.document.setup.features.all<Body>().front()->parts;
}

Cost slowest_of_the_zoo() {
  Cost slowest{0};
  for (const auto& entry : std::filesystem::recursive_directory_iterator(test::model_path("zoo"))) {
    if (!contains(std::array<std::string, 4>{".fbx", ".glb", ".gltf", ".obj"}, entry.path().extension().string()))
      continue;
    const Snapshot model = test::open_file(entry.path());
    Cost cost;
    timed_rig(rest_surface(model.scene->meshes, *model.scene), 2, cost);
    if (cost.value > slowest.value) slowest = cost;
  }
  return slowest;
}

// A four-legged scan. Its vertices are about as many as the square of the grid's cells, times a share that is measured.
Cost scan_cost(int vertices) {
  std::vector<test::Tube> tubes{{{{{0, 1, 0}, 0.3F}, {{0, 1, 1}, 0.3F}, {{0, 1.3F, 1.35F}, 0.13F}}},
                                {{{{0, 1.4F, 1.5F}, 0.22F}, {{0, 1.35F, 1.8F}, 0.1F}}},
                                {{{{0, 1, 0}, 0.1F}, {{0, 1.1F, -0.8F}, 0.04F}}}};
  for (const Vec2 foot : {Vec2(-0.2F, 0), Vec2(0.2F, 0), Vec2(-0.2F, 0.9F), Vec2(0.2F, 0.9F)})
    tubes.push_back(
        {{{{foot.x, 1, foot.y}, 0.12F}, {{foot.x, 0, foot.y}, 0.07F}, {{foot.x, 0, foot.y + 0.15F}, 0.07F}}});
  constexpr int kTrialCells = 200;
  const double share = static_cast<double>(vertices) / count(test::fused_surface(tubes, kTrialCells).positions);
  const TriangleMesh scan =
      test::fused_surface(tubes, static_cast<int>(std::ceil(1.005 * kTrialCells * std::sqrt(share))));
  Cost cost;
  const std::vector<Part> parts = timed_rig(scan, 1, cost);
  require_within("the number of legs", std::abs(std::ranges::count(parts, PartKind::leg, &Part::kind) - 4), 0);
  return cost;
}

void anatomy(Figures& figures) {
  if (have_models_for("rigging the zoo")) figures.time("rig_slowest_of_zoo_ms", slowest_of_the_zoo, {.most = 2000});
  figures.time("rig_1m_vertices_ms", [] { return scan_cost(1'000'000); }, {.most = 15'000});
}

const Job kAnatomy{"anatomy", anatomy};

}  // namespace
}  // namespace pinion::bench
