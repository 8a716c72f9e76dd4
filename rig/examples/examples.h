#pragma once

#include "rig/document/document.h"

namespace pinion {

std::vector<std::string> example_names();
// Made afresh by code, so no model ships with the program.
Document make_example(const std::string& name);

}  // namespace pinion
