#include <iostream>
#include <nlohmann/json.hpp>

#include "tests/bench/bench.h"

namespace {

using namespace pinion;
using Json = nlohmann::ordered_json;

void run(std::vector<std::string> arguments) {
  const bool as_json = std::erase(arguments, "--json") > 0;
  Json baseline = Json::object(), all;
  if (const int at = index_of(arguments, "--baseline"); at >= 0) {
    baseline = Json::parse(read_file(arguments.at(at + 1)));
    arguments.erase(arguments.begin() + at, arguments.begin() + at + 2);
  }
  const std::map<std::string, void (*)(bench::Figures&)> jobs{
      {"skinning", bench::skinning}, {"binding", bench::binding}, {"wings", bench::wings},
      {"anchors", bench::anchors},   {"bend", bench::bend},       {"editor", bench::editor}};
  if (arguments.empty()) arguments = {"skinning", "binding", "wings", "anchors", "bend", "editor"};
  for (const std::string& job : arguments) {
    if (!jobs.contains(job))
      throw Error("there is no job '{}'; the jobs are skinning, binding, wings, anchors, bend and editor", job);
    bench::Figures figures;
    jobs.at(job)(figures);
    for (const auto& [name, value] : figures) {
      all[name] = value;
      const double theirs = baseline.value(name, 0.0);
      if (!as_json)
        fmt::print("{:34}{:10.3f}{}\n", name, value,
                   theirs > 0 ? fmt::format("   Blender {:.2f}: {:.1f} times as fast", theirs, theirs / value) : "");
    }
  }
  if (as_json) std::cout << all.dump(2) << '\n';
}

}  // namespace

int main(int argc, char** argv) try { run({argv + 1, argv + argc}); } catch (const std::exception& error) {
  std::cerr << "pinion_bench: " << error.what() << '\n';
  return 1;
}
