#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace pinion {

// The text files of this folder, compiled in so that the program runs from anywhere. Keys are like "icons/play.svg".
const std::map<std::string, std::string_view>& resources();

// The files in one folder, without their extensions.
inline std::vector<std::string> resource_names(const std::string& folder) {
  std::vector<std::string> names;
  for (const auto& [path, text] : resources()) {
    if (path.starts_with(folder + "/"))
      names.push_back(path.substr(folder.size() + 1, path.rfind('.') - folder.size() - 1));
  }
  return names;
}

}  // namespace pinion
