#pragma once

#include "app/editor/state/editor.h"

// What the selection stands for, to commands that need a mesh, a limb or a creature.
namespace pinion {

// The selected imported meshes, or else the chosen creature's.
std::vector<Id> chosen_meshes(const Editor& editor);
// The feature of that kind which is selected, or else the chosen creature's; of several, the one last worked on.
// Null if there is none.
const Feature* chosen_feature(const Editor& editor, const std::string& kind);
template <class Data>
const Data* chosen(const Editor& editor) {
  const auto is_it = [](const FeatureKind& kind) { return *kind.data.type == typeid(Data); };
  return static_cast<const Data*>(chosen_feature(editor, std::ranges::find_if(feature_kinds(), is_it)->name));
}
// The same, but it throws if there is none.
Id required_feature(const Editor& editor, const std::string& kind);
// Those of the chosen creature, and those of no creature.
std::vector<const Feature*> features_on_show(const Editor& editor);
// The arguments for a command at the cursor.
Arguments at_cursor(const Cursor& cursor, Arguments arguments = {});
// The control that moves a node: itself, or the nearest above a helper.
int control_of(const Scene& scene, int node);
// The curves of the selected items in the current clip and layer; of all items if `or_all` and none is selected.
Curves chosen_curves(const Editor& editor, bool or_all);
// Rotate for what only turns, and otherwise move.
Tool natural_tool(const Node& node);

}  // namespace pinion
