#pragma once

#include "rig/body/fitting.h"
#include "rig/common/anatomy/body.h"
#include "rig/framework/scene/scene.h"

namespace pinion {

struct GuideRef {
  Id body;
  Id part;
  int guide;
};
std::optional<GuideRef> find_guide(const Document& document, const Id& id);
// With live symmetry if the body has it on. The weights stay as they are until `bind_body`.
void move_guide(Document& document, const GuideRef& guide, Vec3 position_in_world);

// A new part of typical shape at a joint of another part, as a pair if `both_sides`. Gives its id.
Id add_part(Document& document, const Scene& scene, const Id& body, PartKind kind, const Id& parent, int attach,
            bool both_sides);
// With the parts that hang from it.
void remove_part(Document& document, const Scene& scene, const Id& body, const Id& part);
// Makes or replaces the twin on the other side.
void mirror_part(Document& document, const Scene& scene, const Id& body, const Id& part);
// Corrects what a part of an imported skeleton was taken for.
void set_role(Document& document, const Id& body, const Id& part, PartKind kind, Side side, int ik_first, int ik_bones);

// Moves a clip's keys from the imported joints onto their FK controls, and keys the IK controls to match.
void bake_onto_controls(Document& document, const Scene& scene, const std::string& clip);

}  // namespace pinion
