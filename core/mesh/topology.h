#pragma once

#include "core/mesh/mesh.h"

namespace pinion {

// Items joined into groups, pair by pair.
class Groups {
 public:
  explicit Groups(int size);
  void join(int a, int b);
  int leader(int item);
  // For each item, a number from 0 in order of first appearance.
  std::vector<int> labels();

 private:
  std::vector<int> parents_;
};

inline int label_count(std::span<const int> labels) { return labels.empty() ? 0 : std::ranges::max(labels) + 1; }

// Who is linked to whom, in compressed rows.
class Adjacency {
 public:
  Adjacency() = default;
  Adjacency(int size, std::span<const std::array<int, 2>> links);
  Adjacency(int size, std::span<const Triangle> triangles);
  int size() const { return count(starts_) - 1; }
  std::span<const int> of(int item) const {
    return std::span(neighbours_).subspan(starts_[item], starts_[item + 1] - starts_[item]);
  }
  std::vector<int> component_labels() const;

 private:
  std::vector<int> starts_{0};
  std::vector<int> neighbours_;
};

// With each vertex replaced by its one of `numbers`, and without those that then collapse or repeat.
std::vector<Triangle> renumbered_triangles(std::span<const Triangle> triangles, std::span<const int> numbers);

struct Welded {
  TriangleMesh mesh;        // without collapsed or repeated triangles
  std::vector<int> vertex;  // for each source vertex
};

// Closes seams: vertices within a hundred-thousandth of the mesh's size become one.
Welded weld(std::span<const Vec3> positions, std::span<const Triangle> triangles);

}  // namespace pinion
