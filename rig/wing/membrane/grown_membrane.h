#pragma once

#include "rig/wing/kept/kept_wing.h"
#include "rig/wing/wing.h"

namespace pinion::kept {

// The mesh of a wing for a creature that was modelled without: a tapering arm and fingers, a thumb, and scalloped skin.
struct GrownMembrane {
  MeshItem mesh;  // bound to the bones alone
  std::vector<CarriedPoint> root;
  int skin_vertices = 0;  // these come first, and the rest are flesh

  // Tells a wing that has been read again, with this mesh last, that this is all of it.
  void mark(KeptWing& wing) const;
};

GrownMembrane grow_membrane(const Wings& wings, const Body& body, const KeptWing& wing, const Settings& settings);

}  // namespace pinion::kept
