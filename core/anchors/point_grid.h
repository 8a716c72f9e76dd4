#pragma once

#include <bit>

#include "core/math.h"

namespace pinion {

// Points hashed by cell, for finding those near a place. They are numbered in the order that they were added.
class PointGrid {
 public:
  // `most` is about how many will be added. Queries are quickest with a reach of half a `cell`.
  PointGrid(int most, float cell) : per_cell_(1 / cell), firsts_(std::bit_ceil(4U * most + 1), -1) {}

  void add(Vec3 place) { entries_.push_back({place, std::exchange(firsts_[slot(cell_of(place))], count(entries_))}); }

  // Calls `visit(point, squared_distance)` for those within `reach`; now and then twice for the same one.
  template <class Visit>
  void each_near(Vec3 place, float reach, Visit visit) const {
    const glm::ivec3 low = cell_of(place - reach);
    const glm::ivec3 high = cell_of(place + reach);
    for (int x = low.x; x <= high.x; ++x) {
      for (int y = low.y; y <= high.y; ++y) {
        for (int z = low.z; z <= high.z; ++z) {
          for (int e = firsts_[slot({x, y, z})]; e >= 0; e = entries_[e].next) {
            const float squared = length_squared(entries_[e].place - place);
            if (squared <= reach * reach) visit(e, squared);
          }
        }
      }
    }
  }

 private:
  struct Entry {
    Vec3 place;
    int next;
  };
  glm::ivec3 cell_of(Vec3 place) const {
    constexpr float kFarthestCell = 1e9F;  // within an int; anything that is no number goes to cell 0
    return is_finite(place * per_cell_) ? floor(clamp(place * per_cell_, -kFarthestCell, kFarthestCell)) : Vec3(0);
  }
  std::size_t slot(glm::ivec3 cell) const {
    return (cell.x * 73856093U ^ cell.y * 19349663U ^ cell.z * 83492791U) & (firsts_.size() - 1);
  }

  float per_cell_;
  std::vector<int> firsts_;
  std::vector<Entry> entries_;
};

}  // namespace pinion
