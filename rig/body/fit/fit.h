#pragma once

#include "core/mesh/mesh.h"
#include "rig/body/templates.h"

namespace pinion {

struct BodyFit {
  Transform frame;
  std::vector<Part> parts;  // in the world, parents first; unsure ones are marked
  bool symmetric = false;
};

// Places a template's guides from the shape of a mesh alone, at any scale, position and facing.
BodyFit fit_template(const TriangleMesh& mesh, const BodyTemplate& shape);

}  // namespace pinion
