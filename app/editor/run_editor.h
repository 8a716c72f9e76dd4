#pragma once

#include <string>

namespace pinion {

// Opens the main window on a file, an example or the start page, and gives the exit status when it closes.
int run_editor(char* program, const std::string& file, const std::string& example);

}  // namespace pinion
