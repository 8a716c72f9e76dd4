#pragma once

#include "core/mesh/mesh.h"
#include "rig/common/anatomy/fit_hints.h"
#include "rig/common/anatomy/templates.h"

namespace pinion {

struct BodyFit {
  Transform frame;
  std::vector<Part> parts;  // in the world, parents first; unsure ones are marked
  bool symmetric = false;
  std::string template_name;
  int readings = 1;         // how many ways there were to read the creature; `FitHints::reading` chooses one
  std::vector<Box> floors;  // in the world: what it stands on, which is no part of it
};

// The roles that a `LimbMark` may have.
std::vector<std::string> markable_role_names();

// Reads a creature's parts from the shape of its mesh alone, in any pose, scale, position and facing, and places their
// guides. `mesh` is in the world, and may have holes, flipped faces, separate pieces, clothes, props and a floor.
// With no `plan`, the bundled templates are the likely plans, and the creature may mix them. With one, it has that
// plan's parts and names, and only marks add to them.
// Throws if the mesh is flat, a mark is far from it, or there is no such reading.
BodyFit fit_body(const TriangleMesh& mesh, const BodyTemplate* plan = nullptr, const FitHints& hints = {});

}  // namespace pinion
