#include "app/editor/commands/commands.h"
#include "app/editor/state/selected.h"
#include "app/editor/widgets/question.h"
#include "rig/wing/wing_edits.h"

namespace pinion {
namespace {

Id chosen_wings(const Editor& editor) {
  const Module* wings = chosen_module(editor, "wing");
  if (wings == nullptr) throw Error("there are no wings yet; add wings first");
  return wings->id;
}

void add(Editor& editor) {
  const Module* body = editor.selection().empty() ? nullptr : chosen_module(editor, "body");
  const auto grow = [id = body != nullptr ? body->id : Id()](Document& document, const Scene& scene, Notes& notes) {
    add_wings(document, scene, id, {}, notes);
  };
  editor.apply_as_job("Add wings", grow, [&editor] {
    editor.modes.step = WorkStep::features;
    editor.modes.view.joints = false;
    editor.changed(kModes);
  });
}

void fly(Commands& commands) {
  Editor& editor = commands.editor;
  const Id wings = chosen_wings(editor);
  std::vector<Vec3> points;
  for (const Id& item : editor.selection()) {
    if (const int node = editor.scene().node(item); node >= 0) points.push_back(origin_of(editor.pose().world[node]));
  }
  if (count(points) < 2)
    throw Error("select two or more points to fly through, in order; 'Add control' with nothing selected makes one");
  Question question(&commands.window, "Fly along a path", "Make the clip");
  const NumberField* speed = question.number("Speed", 0, {0, 1000, 0.1});
  question.add(hint("In metres a second; 0 is a natural speed."));
  if (!question.ask()) return;
  std::string clip;
  if (editor.apply("Fly along a path", [&](Document& document, const Scene& scene) {
        clip = fly_along(document, scene, wings, points, static_cast<float>(speed->value()));
      }))
    editor.choose_clip(clip);
}

}  // namespace

void add_wing_commands(Commands& commands) {
  Editor& editor = commands.editor;
  commands.menu("Wings");
  commands.add(
      {"add_wings", "Add wings", "Grow feathered wings that fold and flap; a bare mesh gets a bird's skeleton first",
       "Ctrl+W", "feather"},
      [&] { add(editor); });
  commands.add({"fit_arms", "Fit arm to preset", "Slide the elbow and wrist to the preset's proportions"}, [&] {
    editor.apply_as_job("Fit arm to preset",
                        [wings = chosen_wings(editor)](Document& document, const Scene& scene, Notes&) {
                          fit_arms_to_preset(document, scene, wings);
                        });
  });
  commands.add({"fly", "Fly along a path…", "A new clip that flaps through the selected points, banking in the turns"},
               [&] { fly(commands); });
  commands.add_edit(
      {"remove_wings", "Remove wings", "Give the mesh back as it was; keys are kept for when wings return"},
      [&](Document& document, const Scene&) {
        std::erase_if(document.setup.modules,
                      [id = chosen_wings(editor)](const Module& module) { return module.id == id; });
      });
}

}  // namespace pinion
