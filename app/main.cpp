#include <iostream>

#include "app/cli/command_line.h"
#include "app/editor/run_editor.h"

int main(int argc, char** argv) {
  return pinion::run_command_line(
      {argv + 1, argv + argc}, {std::cout, std::cerr},
      [&](const pinion::EditorStart& start) { return pinion::run_editor(argv[0], start.file, start.example); });
}
