#pragma once

#include "app/editor/commands/commands.h"
#include "app/editor/widgets/form.h"

// Parts of the Crowd page, for the chosen crowd, which must be built.
namespace pinion {

// A swatch for each colour, and buttons for more and fewer.
void add_palette_fields(Form& form, const std::string& key, const std::function<std::vector<Vec3>()>& read,
                        const std::function<void(const std::vector<Vec3>&, Phase)>& write);

// The role, marks and palette of the region that the editor's modes name.
void add_colour_region_fields(Form& form, Commands& commands);

// The artist's own states, and every transition.
void add_state_fields(Form& form, Commands& commands);

}  // namespace pinion
