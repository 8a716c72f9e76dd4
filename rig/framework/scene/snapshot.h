#pragma once

#include "rig/framework/scene/build.h"

namespace pinion {

// An edit changes a copy of the document, reading the scene that was built from it. It throws to refuse.
using Edit = std::function<void(Document&, const Scene&)>;

// A document with its built scene. A worker takes a copy, edits that, and hands it back.
struct Snapshot {
  Document document;
  BuildCache cache;
  std::shared_ptr<const Scene> scene = build(document, cache);

  // If the edit or the rebuild throws, nothing has changed.
  [[nodiscard]] Snapshot edited(const Edit& edit) const;
  void apply(const Edit& edit) { *this = edited(edit); }
};

}  // namespace pinion
