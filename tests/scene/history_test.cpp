#include "core/progress.h"
#include "rig/framework/bake/bake.h"
#include "tests/scene/scenes.h"

namespace {

// Every exported vertex, at rest and in motion.
std::vector<Vec3> all_that_shows(const Document& document, const Scene& scene) {
  std::vector<Vec3> points;
  Notes notes;
  for (const char* clip : {"flap", "walk"}) {
    const BakedScene baked = bake(document, scene, {clip, 0.2F}, notes);
    for (const BakedScene::Mesh& mesh : baked.meshes) append(points, baked.posed(mesh).positions);
  }
  return points;
}

std::pair<std::string, Texts> random_edit(Dice& dice) {
  const auto near = [&](const char* key, Vec3 place) {
    return key + to_text(argument_for(place + dice.vector(0.02F)));
  };
  const std::vector<std::pair<std::string, Texts>> edits{
      {"move_guide", {"joint=head", near("place=", {0, 0.19F, 0.145F}), "bind=false"}},
      {"move_guide", {"joint=wing_elbow_L", near("place=", {0.14F, 0.2F, 0.02F}), "bind=false"}},
      {"move_guide", {"joint=shin_L", near("place=", {0.04F, 0.11F, 0}), "bind=false"}},
      {"set", {fmt::format("wing.slim={}", dice.between(0, 1))}},
      {"set", {fmt::format("coat.count={}", 20 + dice.below(40))}},
      {"set", {fmt::format("gait.speed={}", dice.between(0.1F, 0.3F))}},
      {"set", {fmt::format("export.fps={}", 20 + dice.below(20))}},
      {"set", {fmt::format("export.max_influences={}", 1 + dice.below(4))}},
      {"set_channel", {"channel=root_ctl.tx", fmt::format("value={}", dice.between(-1, 1))}},
      {"paint_weights", {"joint=head", near("places=", {0, 0.2F, 0}), "radius=0.05"}},
      {"paint_coat", {"brush=length", "value=2", near("places=", {0, 0.2F, 0}), "radius=0.1"}}};
  return dice.one_of(edits);
}

}  // namespace

TEST_CASE("A cached build equals a fresh one after random edits", "[history]") {
  Snapshot bird = hawk();
  perform(bird, "add_coat", {"coat.count=40", "coat.orient=1"});
  perform(bird, "add_walk");
  Dice dice(GENERATE(1, 2));
  for (int step = 0; step < 12; ++step) {
    const auto [command, arguments] = random_edit(dice);
    CAPTURE(step, command, arguments);
    perform(bird, command, arguments);
    REQUIRE(largest_gap(all_that_shows(bird.document, *bird.scene),
                        all_that_shows(bird.document, *build(bird.document))) == 0);
  }
}

TEST_CASE("History keeps to its budget, and what it keeps comes back whole", "[history]") {
  Snapshot painted = sausage();
  const std::size_t weights = painted.document.setup.meshes[0].skin.weights->size() * sizeof(VertexWeights);
  Workspace history(painted, {.document_bytes = 10 * weights, .scenes = 3});
  std::vector<Snapshot> all{painted};
  for (int step = 1; step <= 30; ++step) {
    perform(painted, "flood", {"joint=j2", "weight=0.02"});
    history.push("Flood", all.emplace_back(painted));
  }
  const int steps = history.step_count();
  CHECK(steps > 5);
  CHECK(steps <= 11);
  CHECK(history.snapshot(0).scene == nullptr);
  for (int step = steps - 1; step >= 0; --step) {
    history.go_to(step);
    const Snapshot& wanted = all[count(all) - steps + step];
    CHECK(history.now().document == wanted.document);
    CHECK(surface_of(history.now(), kBent).positions == surface_of(wanted, kBent).positions);
  }
  CHECK(history.snapshot(steps - 1).scene == nullptr);
}

TEST_CASE("Simulating can be left to a worker, and cancelled", "[history]") {
  const std::string command = GENERATE("add_walk", "add_swarm", "add_crowd");
  Snapshot bird = hawk();
  perform(bird, command);
  BuildCache warm = bird.cache;
  warm.simulations.may_work = false;
  CHECK_NOTHROW(build(bird.document, warm));
  BuildCache cold;
  cold.simulations.may_work = false;
  CHECK_THROWS_AS(build(bird.document, cold), NeedsWorker);

  Progress progress;
  progress.cancelled = true;
  const ProgressScope scope(progress);
  CHECK_THROWS_AS(build(bird.document), Cancelled);
}
