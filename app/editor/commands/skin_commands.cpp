#include "app/editor/commands/commands.h"
#include "app/editor/state/selected.h"
#include "app/editor/widgets/question.h"
#include "io/io.h"
#include "io/project/project_file.h"
#include "rig/body/body.h"
#include "rig/skin/bind.h"

namespace pinion {
namespace {

constexpr auto kWeightFiles = "Pinion weights (*.pinionweights)";

void edit_skins(Editor& editor, const std::string& label,
                const std::function<void(Document&, const Scene&, const Id&)>& edit) {
  std::vector<Id> meshes = chosen_meshes(editor);
  std::erase_if(meshes, [&](const Id& id) { return find_by_id(editor.document().setup.meshes, id)->skin.empty(); });
  if (meshes.empty()) throw Error("no mesh has weights yet; bind first");
  editor.apply_as_job(label, [=](Document& document, const Scene& scene, Notes&) {
    for (const Id& mesh : meshes) edit(document, scene, mesh);
  });
}

void bind(Editor& editor, bool keep_painted) {
  editor.apply_as_job("Bind",
                      [keep_painted, meshes = chosen_meshes(editor)](Document& document, const Scene& scene, Notes&) {
                        bind_meshes(document, scene, meshes, keep_painted);
                      });
}

}  // namespace

void add_skin_commands(Commands& commands) {
  Editor& editor = commands.editor;
  ProjectFiles& files = commands.files;
  commands.menu("Skin");
  commands.add({"bind", "Bind", "Compute weights for the selected meshes, or all, keeping what was painted"},
               [&] { bind(editor, true); });
  commands.add({"bind_afresh", "Bind afresh", "Compute weights, and forget what was painted"},
               [&] { bind(editor, false); });
  commands.menu("Skin");
  commands.add({"flood", "Flood", "Apply the brush to every vertex"}, [&] {
    edit_skins(editor, "Flood", [brush = editor.modes.brush](Document& document, const Scene& scene, const Id& mesh) {
      flood_weights(document, scene, mesh, brush);
    });
  });
  for (const Side side : {Side::left, Side::right}) {
    const bool left = side == Side::left;
    commands.add({left ? "mirror_left" : "mirror_right", left ? "Mirror left to right" : "Mirror right to left",
                  "Copy one side's weights onto the other"},
                 [&editor, side] {
                   edit_skins(editor, "Mirror weights", [side](Document& document, const Scene& scene, const Id& mesh) {
                     mirror_weights(document, scene, mesh, side);
                   });
                 });
  }
  commands.add({"prune", "Prune…", "Remove small weights"}, [&] {
    Question question(&commands.window, "Prune weights", "Prune");
    const NumberField* below = question.number("Below", 0.02, {0, 0.5});
    if (!question.ask()) return;
    edit_skins(editor, "Prune",
               [least = static_cast<float>(below->value())](Document& document, const Scene& scene, const Id& mesh) {
                 prune_weights(document, scene, mesh, least);
               });
  });
  commands.menu("Skin");
  commands.add({"transfer", "Transfer weights", "From the first selected mesh to the last"}, [&] {
    if (count(editor.selection()) != 2)
      throw Error("select the mesh that has the weights, and then the one that gets them");
    editor.apply_as_job("Transfer weights",
                        [meshes = editor.selection()](Document& document, const Scene& scene, Notes&) {
                          transfer_weights(document, scene, meshes[0], meshes[1]);
                        });
  });
  commands.add({"save_weights", "Save weights…", "Write the weights to a file"}, [&] {
    const QString path = files.ask_to_save("Save weights", kWeightFiles);
    if (!path.isEmpty())
      write_file(path.toStdString(),
                 write_weights(weights_by_name(editor.document(), editor.scene(), chosen_meshes(editor))));
  });
  commands.add({"load_weights", "Load weights…", "Matched by joint name, and by position where the mesh differs"}, [&] {
    const std::string path = files.ask_to_open("Load weights", kWeightFiles).toStdString();
    if (path.empty()) return;
    editor.apply_as_job("Load weights",
                        [path, meshes = chosen_meshes(editor)](Document& document, const Scene& scene, Notes& notes) {
                          load_weights(document, scene, open_weights(path), meshes, notes);
                        });
  });
}

}  // namespace pinion
