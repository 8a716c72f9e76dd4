#pragma once

#include "rig/framework/document/document.h"
#include "rig/wing/blade.h"
#include "rig/wing/groups.h"

// Single feathers of the left wing: the quill at the origin, the tip on +Z, +Y up, and the outer vane towards -X.
namespace pinion {

struct FeatherShape {
  FeatherKind kind = FeatherKind::secondary;
  float length = 1;
  float width = 0.25F;
  float outer_share = 0.42F;  // of the width, in the outer vane
  float narrowing = 0;        // how much of the width the outer half loses
  float point = 0.4F;
  float bow = 0.1F;     // the shaft falls by bow · z² from its middle,
  float camber = 0.4F;  // and the vanes by camber · x²
};

// Its texture coordinates fill the unit square.
Mesh make_feather(const FeatherShape& shape);
// The same surface just beneath, facing down.
Mesh underside_of(const Mesh& feather);

// What brings an artist's feather, in any orientation and size, to this frame at a length of 1.
// Throws, naming it, if it has no area.
Mat4 feather_placement(const Mesh& mesh, const std::string& name);

BladeForm measure_form(const Mesh& mesh);

}  // namespace pinion
