#include <sys/resource.h>

#include "rig/edit/document_edits.h"
#include "rig/skin/bind.h"
#include "tests/bench/bench.h"

namespace pinion::bench {
namespace {

constexpr int kFrames = 20;

// Keys, the schedule, morphs, and skinned positions and normals.
double per_frame(const Snapshot& snapshot, const std::string& clip, bool with_meshes = true) {
  const Playback playback = playback_at(snapshot.document, *snapshot.scene, {clip});
  Pose pose;
  std::vector<DeformedMesh> meshes;
  const auto play = [&] {
    for (int frame = 0; frame < kFrames; ++frame) {
      playback.pose_at(playback.clip().seconds * static_cast<float>(frame) / kFrames, pose);
      if (with_meshes) deform_all(*snapshot.scene, pose, meshes);
    }
  };
  return milliseconds(30, play) / kFrames;
}

}  // namespace

Document waving_tube(int vertices, int joints) {
  constexpr int kAround = 100;
  constexpr float kLength = 10;
  Document document = test::document_of(test::tube(vertices / kAround, kAround, kLength, 0.4F));
  std::vector<Vec3> places;
  Clip clip{"wave", 1};
  Skin& skin = document.setup.meshes[0].skin;
  for (int j = 0; j < joints; ++j) {
    const auto place = static_cast<float>(j);
    places.emplace_back(0, kLength * place / static_cast<float>(joints), 0);
    skin.joints.push_back(fmt::format("j{}", j));
    clip.curves.edit()[{skin.joints.back(), "rx"}] = Curve({{0, 0}, {0.5F, 5 * std::sin(place / 5)}, {1, 0}});
  }
  test::add_chain(document, places);
  document.clips = {clip};
  document.setup.meshes[0].carrier.clear();
  for (int v = 0; v < vertices; ++v) {
    WeightSum sum;
    for (int joint = std::min(v / (vertices / joints), joints - 4); const float weight : {0.1F, 0.4F, 0.4F, 0.1F})
      sum.add(joint++, weight);
    skin.weights.edit().push_back(sum.take());
  }
  return document;
}

void skinning(Figures& figures) {
  Document document = waving_tube(100'000, 100);
  figures.emplace_back("skin_100k_linear_ms", per_frame({document}, "wave"));
  document.setup.meshes[0].skin.method = SkinningMethod::dual_quaternion;
  figures.emplace_back("skin_100k_dual_quaternion_ms", per_frame({document}, "wave"));
}

void binding(Figures& figures) {
  for (const int thousands : {50, 500}) {
    const Snapshot tube{waving_tube(1000 * thousands, 50)};
    const auto bind = [&] {
      Document document = tube.document;
      bind_meshes(document, *tube.scene, {});
    };
    figures.emplace_back(fmt::format("bind_{}k_50_joints_ms", thousands), milliseconds(3, bind));
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  figures.emplace_back("bind_500k_peak_mib", static_cast<double>(usage.ru_maxrss) / 1024);
}

void wings(Figures& figures) {
  Snapshot hawk = test::hawk();
  figures.emplace_back("wing_feathers_count", std::ranges::count(hawk.scene->nodes, true, &Node::feather) / 2);
  double width = 1;
  const auto change = [&] {
    hawk.apply([&](Document& document, const Scene&) { set_setting(document, "wing.primary.width", width += 1e-4); });
  };
  figures.emplace_back("wing_rebuild_ms", milliseconds(20, change));
  for (const std::string clip : {"flap", "fold"})
    figures.emplace_back("wing_evaluate_" + clip + "_ms", per_frame(hawk, clip));
}

}  // namespace pinion::bench
