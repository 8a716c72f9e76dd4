#pragma once

#include <set>

#include "rig/framework/document/items.h"

namespace pinion {

std::string lower_case(std::string text);
// With * for any letters and ? for one.
bool fits_pattern(std::string_view name, std::string_view pattern);

// Hands out names that differ even ignoring case, as file systems and several engines need.
class UniqueNames {
 public:
  bool taken(const std::string& name) const { return taken_.contains(lower_case(name)); }
  // `wanted`, or `wanted` with a number.
  std::string claim(const std::string& wanted);

 private:
  std::set<std::string> taken_;
  std::map<std::string, int> last_numbers_;
};

// From the usual marks: "_L", ".R", "l_", "Left" and so on.
Side side_in_name(const std::string& name);
// The name with its mark changed to the other side's; unchanged if it has none.
std::string mirrored_name(const std::string& name);

// Without the number that `UniqueNames::claim` may have added.
std::string without_number(const std::string& name);

}  // namespace pinion
