#include "rig/edit/workspace.h"

namespace pinion {

Snapshot Snapshot::edited(const Edit& edit) const {
  Snapshot result = *this;
  edit(result.document, *scene);
  if (!same_scene(document, result.document)) result.scene = build(result.document, result.cache);
  return result;
}

void Workspace::push(const std::string& label, Snapshot snapshot) {
  preview_.reset();
  if (snapshot.document == settled().document) return;
  steps_.erase(steps_.begin() + position_ + 1, steps_.end());
  steps_.push_back({label, std::move(snapshot)});
  ++position_;
}

void Workspace::commit(const std::string& label) {
  if (preview_) push(label, std::move(*preview_));
}

void Workspace::go_to(int step) {
  preview_.reset();
  position_ = std::clamp(step, 0, step_count() - 1);
}

}  // namespace pinion
