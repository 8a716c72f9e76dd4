#include "app/editor/run_editor.h"
int pinion::run_editor(char*, const std::string&, const std::string&) { return 0; }
