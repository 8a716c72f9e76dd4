#pragma once

#include "core/mesh/mesh.h"
#include "rig/common/anatomy/templates.h"

namespace pinion {

struct Stance;

struct BodyFit {
  Transform frame;
  std::vector<Part> parts;  // in the world, parents first; unsure ones are marked
  bool symmetric = false;
  std::string template_name;
};

// Places a template's guides from the shape of a mesh alone, at any scale, position and facing.
BodyFit fit_template(const TriangleMesh& mesh, const BodyTemplate& shape);
// The same from a stance that was found for that template already.
BodyFit fit_template(Stance stance, const BodyTemplate& shape);

}  // namespace pinion
