#pragma once

#include "rig/common/anatomy/body.h"

namespace pinion {

// An upright head's bone runs up the skull, so the jaw's is the nearest to the nose and the upper lip as well as to the
// chin. This hands the jaw's weight above the line of the mouth to the head. `mesh` is freshly bound to the body's
// guides, in the world; its painted vertices stay as they are.
void keep_jaw_below_mouth(const Body& body, MeshItem& mesh);

}  // namespace pinion
