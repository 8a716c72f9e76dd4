#pragma once

#include "rig/framework/scene/scene.h"

// Corrections to a model as it came in, and bringing in later versions of its clips.
namespace pinion {

// What the file should have said.
struct Correction {
  float scale = 1;
  int up = 2;      // into `kAxisNames`: which way is up in the model as it stands
  int facing = 4;  // and which way it faces
};
inline constexpr std::array kAxisNames{"+x", "-x", "+y", "-y", "+z", "-z"};
// Scales and turns everything, so that it stands up along +Y and faces +Z. Throws for a document that has a rig.
void correct_model(Document& document, const Correction& correction);

// Each of the model's clips replaces the one of its name, or is added. Joints are matched by name, among the creature's
// if one is given. Throws, naming the model, if none match.
std::vector<std::string> load_takes(Document& document, const Scene& scene, const Document& model,
                                    const std::string& name, const Id& creature = "");

}  // namespace pinion
