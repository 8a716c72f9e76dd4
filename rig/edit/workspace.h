#pragma once

#include "rig/edit/catalog.h"
#include "rig/framework/scene/snapshot.h"

namespace pinion {

// The undo history. Steps share their meshes and scenes, so undoing a recent step copies and builds nothing.
class Workspace {
 public:
  // What the steps may hold besides the present one. Far steps give up their scenes, and the oldest then go.
  struct Budget {
    std::size_t document_bytes = std::size_t{1} << 30;
    std::size_t scene_bytes = std::size_t{1} << 30;
    int scenes = 32;  // since what a simulation holds is not counted
  };

  explicit Workspace(Snapshot start = {}) : Workspace(std::move(start), Budget()) {}
  Workspace(Snapshot start, Budget budget);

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
  // Builds the step's scene again if it was given up, unless that has been done elsewhere and is `rebuilt`.
  void go_to(int step, std::optional<Snapshot> rebuilt = {});
  // With a null scene if that was given up.
  const Snapshot& snapshot(int step) const { return steps_[std::clamp(step, 0, step_count() - 1)].snapshot; }

 private:
  struct Step {
    std::string label;
    Snapshot snapshot;
    // That it does not share with the step before.
    std::size_t document_bytes = 0;
    std::size_t scene_bytes = 0;
  };

  void keep_to_budget();

  Budget budget_;
  std::vector<Step> steps_;
  int position_ = 0;
  std::optional<Snapshot> preview_;
};

}  // namespace pinion
