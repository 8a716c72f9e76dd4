#include "io/export/crowd_files.h"
#include "rig/common/motion/retarget.h"
#include "rig/examples/people.h"
#include "tests/support/crowd_measures.h"
#include "tests/support/testing.h"
#include "tests/support/walk_measures.h"

namespace {

Snapshot retargeted(const Snapshot& character, const Document& motion, const std::string& file) {
  return character.edited([&](Document& document, const Scene& scene) { retarget(document, scene, "", motion, file); });
}

// Judged on the motion's own joint: it moves under 0.4 legs a second.
std::vector<bool> frames_down(const std::vector<Vec3>& track, float leg_length) {
  std::vector<bool> down(track.size());
  for (int f = 0; f + 1 < count(track); ++f) {
    if (length(flattened(track[f + 1] - track[f], kY)) * 30 < 0.4F * leg_length) down[f] = down[f + 1] = true;
  }
  return down;
}

}  // namespace

TEST_CASE("A man's walk plays on a child with other names, rest pose, units and facing", "[motion]") {
  const TemporaryFolder folder;
  Document giant = man().document;
  giant.values = {{{"body/root_ctl", "sx"}, 100},
                  {{"body/root_ctl", "ry"}, 70},
                  {{"body/upper_arm_L_fk", "rx"}, -40},
                  {{"body/upper_arm_R_fk", "rx"}, -40}};
  giant.settings["export.fps"] = 50.0;
  for (int n = 0; const Node& node : man().scene->nodes)
    giant.setup.names[node.id] = node.id == "body/toes_L" ? "ball" : fmt::format("bone{}", n++);
  write({giant}, folder / "giant.fbx");
  const Snapshot motion = open_file(folder / "giant.fbx"),
                 child = retargeted({make_person(Person::child)}, motion.document, "giant.fbx");

  const Drift drift = drift_while(child, "walk", "toes_L", frames_down(track_of(motion, "walk", "ball"), 10), 0.55F);
  CHECK(drift.frames > 60);
  CHECK(drift.most < 0.01F);
  const std::vector<Vec3> hips = track_of(child, "walk", "hips"), hand = track_of(child, "walk", "hand_L");
  CHECK(distance(hips.back() - hips.front(),
                 0.66F * (track_of(man(), "walk", "hips").back() - track_of(man(), "walk", "hips").front())) < 0.1F);
  CHECK(hand[60].x > hips[60].x + 0.08F);

  CHECK_THROWS_WITH(retargeted(spider(), motion.document, "giant.fbx"),
                    Contains("giant.fbx") && Contains("cannot be matched") && Contains("2 legs"));
  CHECK_THROWS_WITH(retargeted(man(), document_of(tube(3, 4, 1, 1)), "tube.obj"),
                    Contains("tube.obj") && Contains("no clip"));
}

TEST_CASE("A clip is cut and closed into a loop that keeps its travel", "[motion]") {
  const TemporaryFolder folder;
  write(man(), folder / "man.glb");
  const Snapshot looped = open_file(folder / "man.glb").edited([](Document& document, const Scene& scene) {
    make_loop(document, scene, "walk");
  });
  const Clip clip = clip_named(looped.document, *looped.scene, "walk");
  CHECK((clip.loops && clip.seconds > 0.9F));
  std::vector<Vec3> last = surface_of(looped, {"walk", -1, clip.seconds}).positions;
  const std::vector<Vec3> first = surface_of(looped, {"walk", -1, 0}).positions;
  const Vec3 travel = last[0] - first[0];
  CHECK((travel.z > 1 && std::abs(travel.y) < 1e-4F));
  for (Vec3& point : last) point -= travel;
  CHECK(largest_gap(first, last) < 1e-4F);
}

TEST_CASE("Real motion keeps its feet planted on Sintel and her shortest and tallest members", "[motion][models]") {
  SKIP_WITHOUT_MODELS();
  const auto [file, clip, ball, source_leg, skipped] =
      GENERATE(table<std::string, std::string, std::string, float, int>(
          {{"walk.bvh", "walk", "LeftToeBase", 14.6F, 0}, {"run.fbx", "run", "LeftFootThumb1", 0.92F, 0}}));
  const Snapshot motion = open_model("motion/" + file),
                 sintel = retargeted(open_model("creatures/sintel.glb"), motion.document, file);
  std::vector<bool> down = frames_down(track_of(motion, motion.document.clips[0].name, ball), source_leg);
  down.erase(down.begin(), down.begin() + skipped);

  const Snapshot crowd = crowd_of(sintel, {});
  std::vector<float> heights(24);
  for (int m = 0; m < 24; ++m) heights[m] = bounds_of(member_shape(instances_in(crowd), m)).high.y;
  const TemporaryFolder folder;
  std::vector<Snapshot> players{sintel};
  for (const auto member : {std::ranges::min_element(heights), std::ranges::max_element(heights)}) {
    const int index = static_cast<int>(member - heights.begin());
    write_members(crowd.document, *crowd.scene, folder / "{}.glb", {index, 24});
    players.push_back(open_file(folder / (instances_in(crowd).name_of(index) + ".glb")));
  }
  for (const Snapshot& player : players) {
    const float leg = distance(track_of(player, clip, "thigh_l")[0], track_of(player, clip, "calf_l")[0]) +
                      distance(track_of(player, clip, "calf_l")[0], track_of(player, clip, "foot_l")[0]);
    const Drift drift = drift_while(player, clip, "ball_l", down, leg);
    CAPTURE(file, leg, drift.most, drift.frames);
    CHECK(drift.frames >= 3);
    CHECK(drift.most < 0.01F);
  }
}
