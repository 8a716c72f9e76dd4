#pragma once

#include <optional>

#include "rig/common/anatomy/part.h"

namespace pinion {

// A body plan, as data: see resources/templates and docs/body-rigs.md.
struct BodyTemplate {
  // How to find one part in a mesh. A left part stands for a pair.
  struct Piece {
    // Its guides are those of a typical creature, in a box of x from -1 to 1, y from 0 to 1 and z from -1 to 1.
    Part part;
    // How far the first guide goes from where the limb leaves the trunk towards the spine, along x, y and z.
    // Without it, the limb's own direction and thickness decide.
    std::optional<Vec3> inset;
    float lift = 0;  // above the middle of the body, in its radii there
    // Where it grows, as a share of the way from the end of the tail to the end of the head: without an optional tail,
    // and with it.
    Vec2 place{0};
    float span = 0;         // its length, over that from the end of the tail to the end of the head
    bool optional = false;  // left out if the mesh has nothing there
    bool fan = false;       // a broad wing: its arm runs behind the leading edge, not through the middle
  };

  std::string name;
  Vec3 proportions{1};  // the width, height and length of the typical creature's box
  bool upright = false;
  float head_bulk = 0;   // 1 if the head end is thicker than the tail end, -1 if it is thinner, 0 if either may be
  bool slender = false;  // its legs are far thinner than its body, as an insect's are
  float flat_tail = 0;   // 1 if its tail is a fan or a fin, -1 if it is round, 0 if either may be
  float rarity = 0;      // minus the logarithm of how common it is beside the commonest plans
  Vec2 pitch{0};         // degrees: the least and most that its trunk usually rises, from hips to chest
  std::vector<Piece> pieces;

  const Piece* first(PartKind kind) const;
  // A part's guides in the typical creature's own proportions.
  std::vector<Vec3> typical(const Part& part) const;
};

std::vector<std::string> template_names();
const std::vector<BodyTemplate>& bundled_templates();
BodyTemplate find_template(const std::string& name);
// Throws, naming `source` and the part, if the text is not a template.
BodyTemplate parse_template(std::string_view json, const std::string& source);

// The same part on the other side.
Part mirrored_part(Part part, const Plane& plane);

}  // namespace pinion
