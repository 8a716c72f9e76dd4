#pragma once

#include "rig/wing/wing.h"

// Edits that serve every kind of wing.
namespace pinion {

// Gives a body or a creature wings of the kind that `settings` names, or changes the kind of those that it has. If
// they name none and say nothing of feathers, membranes stay membranes and all else gets feathers. A bare mesh is
// rigged first, and an imported skeleton gets controls. Gives the wing feature.
Id add_any_wings(Document& document, const Scene& scene, const Id& subject, SettingValues settings, Notes& notes);
// After their body has been fitted again. `scene` is the one from before.
void refit_any_wings(Document& document, const Scene& scene, const Id& id);

}  // namespace pinion
