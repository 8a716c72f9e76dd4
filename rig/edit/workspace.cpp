#include "rig/edit/workspace.h"

#include <numeric>
#include <unordered_set>

#include "rig/framework/document/schema.h"

namespace pinion {
namespace {

// Adds up what a document holds, but for shared values that it has been shown before.
class MemoryMeter : public FieldVisitor {
 public:
  MemoryMeter() : FieldVisitor(Access::reads) {}

  std::size_t measure(const Document& document) {
    bytes_ = 0;
    read_fields(document, *this);
    return bytes_;
  }

 private:
  // A string, or a place in a map.
  static constexpr std::size_t kBytesPerItem = 32;

  bool enter_shared(const void* address) override { return seen_.insert(address).second; }
  void enter_item(std::size_t /*index*/) override { bytes_ += kBytesPerItem; }
  void text(std::string& value) override { bytes_ += kBytesPerItem + value.size(); }
  std::string_view array(std::string_view bytes, std::size_t /*element_size*/) override {
    bytes_ += bytes.size();
    return bytes;
  }

  std::unordered_set<const void*> seen_;
  std::size_t bytes_ = 0;
};

// Meshes that were prepared for deforming are most of a scene.
std::size_t scene_bytes_beyond(const Scene& earlier, const Scene& scene) {
  // Its split copy with its triangles, and its skinning blocks.
  constexpr std::size_t kBytesPerVertex = 160;
  std::size_t bytes = 0;
  for (const RigMesh& mesh : scene.rig().meshes) {
    if (std::ranges::count(earlier.rig().meshes, mesh.deformer, &RigMesh::deformer) == 0)
      bytes += kBytesPerVertex * mesh.deformer->split().positions.size();
  }
  return bytes;
}

}  // namespace

Workspace::Workspace(Snapshot start, Budget budget) : budget_(budget) { steps_.push_back({"Start", std::move(start)}); }

void Workspace::push(const std::string& label, Snapshot snapshot) {
  preview_.reset();
  if (snapshot.document == settled().document) return;
  MemoryMeter meter;
  meter.measure(settled().document);
  const std::size_t document_bytes = meter.measure(snapshot.document);
  const std::size_t scene_bytes = scene_bytes_beyond(*settled().scene, *snapshot.scene);
  steps_.erase(steps_.begin() + position_ + 1, steps_.end());
  steps_.push_back({label, std::move(snapshot), document_bytes, scene_bytes});
  ++position_;
  keep_to_budget();
}

void Workspace::commit(const std::string& label) {
  if (preview_) push(label, std::move(*preview_));
}

void Workspace::go_to(int step, std::optional<Snapshot> rebuilt) {
  step = std::clamp(step, 0, step_count() - 1);
  Snapshot& target = steps_[step].snapshot;
  const bool was_given_up = target.scene == nullptr;
  if (was_given_up) target = rebuilt ? std::move(*rebuilt) : Snapshot{target.document, settled().cache};
  preview_.reset();
  position_ = step;
  if (was_given_up) keep_to_budget();
}

void Workspace::keep_to_budget() {
  std::size_t document_bytes = 0;
  for (const Step& step : std::span(steps_).subspan(1)) document_bytes += step.document_bytes;
  // The last edit can always be undone.
  int dropped = 0;
  while (document_bytes > budget_.document_bytes && dropped + 1 < position_)
    document_bytes -= steps_[++dropped].document_bytes;
  steps_.erase(steps_.begin(), steps_.begin() + dropped);
  position_ -= dropped;

  std::vector<int> nearest_first(steps_.size());
  std::iota(nearest_first.begin(), nearest_first.end(), 0);
  std::ranges::stable_sort(nearest_first, {}, [&](int step) { return std::abs(step - position_); });
  std::unordered_set<const Scene*> kept;
  std::size_t scene_bytes = 0;
  for (const int index : nearest_first) {
    Step& step = steps_[index];
    if (step.snapshot.scene == nullptr || kept.contains(step.snapshot.scene.get())) continue;
    const bool has_room = count(kept) < budget_.scenes && scene_bytes <= budget_.scene_bytes;
    if (has_room || std::abs(index - position_) <= 1) {
      kept.insert(step.snapshot.scene.get());
      scene_bytes += step.scene_bytes;
    } else {
      step.snapshot.scene = nullptr;
      step.snapshot.cache = {};
    }
  }
}

}  // namespace pinion
