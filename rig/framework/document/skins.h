#pragma once

#include "rig/framework/document/document.h"

namespace pinion {

// Every mesh that is not scenery, whichever creature it belongs to.
inline std::vector<Id> all_skins(const Document& document) {
  std::vector<Id> skins;
  for (const MeshItem& mesh : document.setup.meshes) {
    if (!is_scenery(document, mesh.id)) skins.push_back(mesh.id);
  }
  return skins;
}

}  // namespace pinion
