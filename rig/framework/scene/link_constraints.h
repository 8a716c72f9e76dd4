#pragma once

#include "rig/framework/scene/scene.h"

namespace pinion {

// Turns constraints into operations and limbs. One that names a missing item is left out, with a note.
void link_constraints(const std::vector<ConstraintItem>& constraints, Scene& scene, Rig& rig);

int add_attribute(const Attribute& attribute, Scene& scene, Rig& rig);

std::vector<Setting> constraint_settings();
// The keys of those that matter to one kind.
std::vector<std::string> constraint_setting_keys(ConstraintKind kind);

}  // namespace pinion
