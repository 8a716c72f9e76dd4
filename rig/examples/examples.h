#pragma once

#include "rig/edit/catalog.h"
#include "rig/framework/document/document.h"

namespace pinion {

std::vector<std::string> example_names();
// Made afresh by code, so no model ships with the program.
Document make_example(const std::string& name);

}  // namespace pinion
