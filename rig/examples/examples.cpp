#include "rig/examples/examples.h"

#include "rig/examples/dragon.h"
#include "rig/examples/hawk.h"

namespace pinion {

std::vector<std::string> example_names() { return {"hawk", "dragon"}; }

Document make_example(const std::string& name) {
  if (name == "hawk") return make_hawk();
  if (name == "dragon") return make_dragon();
  throw Error("there is no example called '{}'", name);
}

}  // namespace pinion
