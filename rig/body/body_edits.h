#pragma once

#include "rig/body/body.h"
#include "rig/build/scene.h"
#include "rig/common/anatomy/fit.h"

namespace pinion {

// Fits guides to the meshes (all of them, if none are given), builds controls and binds, in place of any skeleton
// that they had. Gives the body module.
Id rig_from_template(Document& document, const Scene& scene, const BodyTemplate& shape, std::vector<Id> meshes,
                     const SettingValues& settings, Notes& notes);
// The same, where `fit_to` chooses the template once it has seen the surface.
Id rig_from_fit(Document& document, const Scene& scene, const std::function<BodyFit(const TriangleMesh&)>& fit_to,
                std::vector<Id> meshes, const SettingValues& settings, Notes& notes);
// Recognises the roles in each imported skeleton that has none yet, and puts controls on it. Gives the first body.
Id rig_existing(Document& document, const Scene& scene, Notes& notes);

// The same on every run, so that keys find a module again after it was removed and made anew.
Id unused_module_id(const Document& document, const std::string& kind);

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
