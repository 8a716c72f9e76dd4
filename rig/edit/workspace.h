#pragma once

#include "rig/build/build.h"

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

// The undo history. Steps share their meshes and scenes, so undo copies and builds nothing.
class Workspace {
 public:
  explicit Workspace(Snapshot start = {}) { steps_.push_back({"Start", std::move(start)}); }

  // With the gesture in progress, if there is one.
  const Snapshot& now() const { return preview_ ? *preview_ : settled(); }
  const Snapshot& settled() const { return steps_[position_].snapshot; }

  // One step, unless it changes nothing.
  void apply(const std::string& label, const Edit& edit) { push(label, settled().edited(edit)); }
  void push(const std::string& label, Snapshot snapshot);

  // A gesture shows any number of previews, then becomes one step or none.
  void preview(Snapshot snapshot) { preview_ = std::move(snapshot); }
  bool in_gesture() const { return preview_.has_value(); }
  void commit(const std::string& label);
  void cancel() { preview_.reset(); }

  int step_count() const { return count(steps_); }
  const std::string& label(int step) const { return steps_[step].label; }
  int position() const { return position_; }
  void go_to(int step);

 private:
  struct Step {
    std::string label;
    Snapshot snapshot;
  };
  std::vector<Step> steps_;
  int position_ = 0;
  std::optional<Snapshot> preview_;
};

}  // namespace pinion
