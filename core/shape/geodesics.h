#pragma once

#include "core/mesh/topology.h"
#include "core/shape/patches.h"

namespace pinion {

// A value for each patch.
using PatchField = std::vector<float>;

// A local maximum of a field. `prominence` is how far the field falls before it can rise to a higher one.
struct Peak {
  int patch;
  float prominence;
};

// Distances along a surface. A change of pose hardly alters them.
class Geodesics {
 public:
  explicit Geodesics(const PatchGraph& graph);

  std::span<const int> neighbours(int patch) const { return neighbours_.of(patch); }
  // From the nearest of `sources`.
  PatchField distances(std::span<const int> sources) const;
  PatchField distances(int source) const { return distances({&source, 1}); }
  // Each patch's mean distance to the whole surface (Hilaga et al. 2001): least amid the trunk, and peaking at tips.
  PatchField remoteness() const;
  // Most prominent first.
  std::vector<Peak> peaks(const PatchField& field, float least_prominence) const;

 private:
  Adjacency neighbours_;
  std::vector<Vec3> positions_;
  std::vector<float> areas_;
};

}  // namespace pinion
