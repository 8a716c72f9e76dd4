#include "rig/framework/authoring/document_edits.h"
#include "tests/bench/scenes.h"

namespace pinion::bench {
namespace {

void wings(Figures& figures) {
  Snapshot hawk = test::hawk();
  figures.add("wing_feathers_count", std::ranges::count(hawk.scene->nodes, true, &Node::feather) / 2.0);
  double width = 1;
  const auto change = [&] {
    hawk.apply([&](Document& document, const Scene&) { set_setting(document, "wing.primary.width", width += 1e-4); });
  };
  figures.time("wing_rebuild_ms", [&] { return Cost{milliseconds(20, change)}; });
  for (const std::string clip : {"flap", "fold"})
    figures.time("wing_evaluate_" + clip + "_ms", [&] { return frame_cost(hawk, clip); });
}

// The hawk with grown membranes, which have more skin to relax than most modelled ones.
void membranes(Figures& figures) {
  Snapshot flyer = test::hawk();
  test::perform(flyer, "set_wing_kind", {"kind=membrane"});
  double pleats = 1;
  const auto change = [&] {
    flyer.apply(
        [&](Document& document, const Scene&) { set_setting(document, "wing.membrane.pleats", pleats += 1e-4); });
  };
  figures.time("membrane_rebuild_ms", [&] { return Cost{milliseconds(3, change)}; });
  for (const std::string clip : {"flap", "fold"})
    figures.time("membrane_evaluate_" + clip + "_ms", [&] { return frame_cost(flyer, clip); });
}

const Job kWings{"wings", wings};
const Job kMembranes{"membranes", membranes};

}  // namespace
}  // namespace pinion::bench
