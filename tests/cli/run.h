#pragma once

#include <sstream>

#include "app/cli/command_line.h"
#include "tests/support/testing.h"

struct Result {
  int status;
  std::string out;
  std::string errors;
};

inline Result run(const std::vector<std::string>& arguments) {
  std::ostringstream out, errors;
  const int status = run_command_line(arguments, {out, errors}, [&](const EditorStart& start) {
    out << "editor " << start.file;
    return 0;
  });
  return {status, out.str(), errors.str()};
}

// Gives what it printed.
inline std::string must_run(const std::vector<std::string>& arguments) {
  const Result result = run(arguments);
  CAPTURE(arguments, result.out, result.errors);
  REQUIRE(result.status == 0);
  return result.out + result.errors;
}
