#include "rig/coat/coat.h"
#include "rig/coat/coat_edits.h"
#include "tests/bench/scenes.h"

namespace pinion::bench {
namespace {

Snapshot coated(const Snapshot& bare, double feathers) {
  return bare.edited([&](Document& document, const Scene&) { add_coat(document, {}, {}, {{"coat.count", feathers}}); });
}

// Keys, the schedule, the skin, and every feather's place and turn.
Cost coat_frame_cost(const Snapshot& creature) {
  const Scene& scene = *creature.scene;
  const Playback playback = playback_at(creature.document, scene, {"wave"});
  Pose pose;
  std::vector<DeformedMesh> meshes;
  std::vector<Placement> placed;
  const Cost cost{milliseconds_a_frame(playback.clip().seconds, [&](float seconds) {
    playback.pose_at(seconds, pose);
    deform_all(scene, pose, meshes);
    place_coat(*scene.products.all<Coat>()[0], scene, playback, seconds, pose, meshes, placed);
  })};
  const DeformedMesh skin = plainly_deformed(scene, pose, 0);
  for (int f = 0; f < count(placed); ++f) {
    const auto [corners, shares] = scene.products.all<Coat>()[0]->patches[0].frames.place(f);
    const auto at_root = [&](const std::vector<Vec3>& values) {
      return Mat3(values[corners[0]], values[corners[1]], values[corners[2]]) * shares;
    };
    require_within("a feather's root", distance(placed[f].position, at_root(skin.positions)), 2e-6 * scene.size());
    require_within("a feather's lean", angle_between(placed[f].rotation * kY, at_root(skin.normals)), radians(45.F));
  }
  return cost;
}

void anchors(Figures& figures) {
  figures.time("anchors_1k_on_20k_ms", "anchors_10k_on_200k_ms",
               [](int times) { return coat_frame_cost(coated({waving_tube(20'000 * times, 100)}, 1000 * times)); },
               {.times_blender = 30});
  const Snapshot tube{waving_tube(20'000, 100)};
  std::optional<Snapshot> dense;
  figures.time("anchors_100k_scatter_ms",
               [&] { return Cost{milliseconds(2, [&] { dense = coated(tube, 100'000); })}; });
  figures.time("anchors_100k_evaluate_ms", [&] { return coat_frame_cost(*dense); });
}

const Job kAnchors{"anchors", anchors};

}  // namespace
}  // namespace pinion::bench
