#pragma once

#include "rig/framework/scene/scene.h"

namespace pinion {

// Adds every clip of `motion` to a creature (`body`, or else the first), with its feet held where the motion plants
// them. A single clip with a stock name is called after `name`, the file's. Gives the clips' names.
// `notes` is told of the creature's doubtful parts.
// Throws, naming the file and the part, if the joints cannot be matched.
std::vector<std::string> retarget(Document& document, const Scene& scene, const Id& body, const Document& motion,
                                  const std::string& name, Notes* notes = nullptr);

// Cuts a clip between its two most alike moments and spreads what still differs, so that it repeats with no pop.
// Travel over the ground is kept.
void make_loop(Document& document, const Scene& scene, const std::string& clip);

}  // namespace pinion
