#include "tests/outside/horn.h"

#include "rig/framework/scene/steps.h"

void fields(Horn& horn, pinion::Fields& f) {
  fields(static_cast<pinion::Feature&>(horn), f);
  f.ids("joint", horn.joint);
}

namespace {

pinion::Assembly build_horn(const Horn& horn, const pinion::BuildContext& context) {
  const float length = pinion::Settings(horn.settings).number("horn.length");
  pinion::Mesh spike;
  spike.positions = {{0.1F, 0, 0}, {-0.1F, 0, 0}, {0, length, 0}};
  spike.polygon_starts = {0, 3};
  spike.corner_vertices = {0, 1, 2};
  pinion::Assembly out(&context.earlier);
  out.meshes.push_back({horn.id + "/spike", horn.name, horn.joint, spike});
  return out;
}

std::vector<pinion::Command> horn_commands() {
  const auto add_horn = [](pinion::Call& call) {
    Horn& horn = call.document.setup.features.add(Horn());
    horn.joint = call.item("joint", pinion::Call::Among::joints);
    call.outcome.feature = horn.id;
  };
  return {{"add_horn",
           "Horn",
           "Add horn",
           "A spike on a joint",
           {pinion::parameter::item("joint", "That carries it")},
           add_horn}};
}

}  // namespace

pinion::FeatureKind horn_kind() {
  return {.name = "horn",
          .noun = "horn",
          .data = pinion::data_of<Horn>(),
          .settings = {pinion::Setting::number("horn.length", "Length", 0.5, 0.1, 5, "metres", "From root to tip")},
          .commands = horn_commands,
          .build = build_horn};
}
