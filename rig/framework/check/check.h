#pragma once

#include "rig/framework/scene/scene.h"

namespace pinion {

struct Finding {
  std::string kind;  // such as "guides", "influences" or "crossing"; docs/commands.md lists them
  std::string item;
  std::string message;
  std::string fix;  // a setting as KEY=VALUE, if one mends it
};

// What would go wrong on export or in motion, over the rest pose and every frame of every clip.
std::vector<Finding> check(const Document& document, const Scene& scene);

}  // namespace pinion
