#include "rig/examples/examples.h"

#include "rig/examples/hawk.h"

namespace pinion {

std::vector<std::string> example_names() { return {"hawk"}; }

Document make_example(const std::string& name) {
  if (name == "hawk") return make_hawk();
  throw Error("there is no example called '{}'", name);
}

}  // namespace pinion
