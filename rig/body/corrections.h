#pragma once

#include "rig/common/anatomy/body.h"
#include "rig/framework/scene/scene.h"

// Correcting what a fit took a creature for. Each replaces the guides, binds again, and keeps what is built on the
// body.
namespace pinion {

// Fits again, knowing that a part of that role ends there. Earlier marks stay, but for one that this replaces.
void mark_limb(Document& document, const Scene& scene, const Id& body, const LimbMark& mark, Notes& notes);
// Fits again with no marks.
void clear_limb_marks(Document& document, const Scene& scene, const Id& body, Notes& notes);
// Fits again as the next best reading of the mesh, and after the last as the first. Throws if it has only one.
void take_next_reading(Document& document, const Scene& scene, const Id& body, Notes& notes);

// Spreads so many joints evenly along a part that has no IK limb, and with live symmetry along its twin. A head keeps
// its place.
void set_joint_count(Document& document, const Scene& scene, const Id& body, const Id& part, int joints);

// From "ROLE=X,Y,Z". Throws, saying what is wrong with it.
LimbMark parse_mark(const std::string& text);

}  // namespace pinion
