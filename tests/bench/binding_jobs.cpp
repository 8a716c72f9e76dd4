#include "rig/common/skin/bind.h"
#include "tests/bench/scenes.h"

namespace pinion::bench {
namespace {

// On a straight tube the answer is known: the middle of a vertex's joints, by weight, is level with it.
// Near the ends they can only lie to one side.
void require_level(const MeshItem& tube, int joints) {
  const float bone = kTubeLength / static_cast<float>(joints);
  float worst = 0;
  for (int v = 0; v < count(tube.mesh->positions); ++v) {
    if (std::abs(tube.mesh->positions[v].y / kTubeLength - 0.5F) > 0.35F) continue;
    float height = 0;
    for (const auto& [joint, weight] : used((*tube.skin.weights)[v]))
      height += weight * bone * (std::stof(tube.skin.joints[joint].substr(1)) + 0.5F);
    worst = std::max(worst, std::abs(height - tube.mesh->positions[v].y));
  }
  require_within("the height of a vertex's joints", worst, bone / 2);
}

Cost binding_cost(int vertices) {
  constexpr int kJoints = 50;
  const Snapshot tube{waving_tube(vertices, kJoints)};
  Document bound;
  const Cost cost{
      milliseconds(vertices > 50'000 ? 2 : 5, [&] { bind_meshes(bound = tube.document, *tube.scene, {}); })};
  require_level(bound.setup.meshes[0], kJoints);
  return cost;
}

void binding(Figures& figures) {
  figures.time("bind_50k_50_joints_ms", "bind_500k_50_joints_ms",
               [](int times) { return binding_cost(50'000 * times); }, {.times_blender = 8});
  figures.add("bind_500k_peak_mib", figures.rows().back().larger.peak_mib);
}

const Job kBinding{"binding", binding};

}  // namespace
}  // namespace pinion::bench
