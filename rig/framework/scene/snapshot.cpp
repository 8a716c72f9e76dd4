#include "rig/framework/scene/snapshot.h"

namespace pinion {

Snapshot Snapshot::edited(const Edit& edit) const {
  Snapshot result = *this;
  edit(result.document, *scene);
  if (!same_scene(document, result.document)) result.scene = build(result.document, result.cache);
  return result;
}

}  // namespace pinion
