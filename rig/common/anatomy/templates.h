#pragma once

#include "rig/common/anatomy/part.h"
#include "rig/framework/document/document.h"

namespace pinion {

// A body plan, as data: see resources/templates and docs/body-rigs.md.
struct BodyTemplate {
  // How to find one part in a mesh. A left part stands for a pair.
  struct Piece {
    // Its guides are those of a typical creature, in a box of x from -1 to 1, y from 0 to 1 and z from -1 to 1.
    Part part;
    // How far the first guide goes from where the limb leaves the trunk towards the spine, along x, y and z.
    Vec3 inset{0};
    float lift = 0;         // above the middle of the body, in its radii there
    bool optional = false;  // left out if the mesh has nothing there
    bool fan = false;       // a broad wing: its arm runs behind the leading edge, not through the middle
  };

  std::string name;
  Vec3 proportions{1};  // the width, height and length of the typical creature's box
  bool upright = false;
  float head_bulk = 0;   // 1 if the head end is thicker than the tail end, -1 if it is thinner, 0 if either may be
  bool slender = false;  // its legs are far thinner than its body, as an insect's are
  std::vector<Piece> pieces;

  const Piece* first(PartKind kind) const;
};

std::vector<std::string> template_names();
BodyTemplate find_template(const std::string& name);
// Throws, naming `source` and the part, if the text is not a template.
BodyTemplate parse_template(std::string_view json, const std::string& source);

// The same part on the other side.
Part mirrored_part(Part part, const Plane& plane);

}  // namespace pinion
