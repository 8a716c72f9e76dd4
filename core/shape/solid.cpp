#include "core/shape/solid.h"

#include <cstring>

namespace pinion {
namespace {

constexpr int kMostEscapes = 5;  // of 26 directions

// A byte for each cell, with a margin at each end so that no step leaves the grid.
struct Sightlines {
  int margin;
  std::vector<std::uint8_t> border, clear, open, escapes;

  // A cell sees out if the next one that way does, so cells are visited from that side, a whole word at a time.
  template <class Word>
  void look(int ahead) {
    const auto at = [](const std::uint8_t* bytes) {
      Word word = 0;
      std::memcpy(&word, bytes, sizeof(word));
      return word;
    };
    const std::uint8_t *borders = border.data(), *clears = clear.data();
    std::uint8_t *opens = open.data(), *sums = escapes.data();
    constexpr int kCells = sizeof(Word);
    const int words = (count(open) - 2 * margin) / kCells;
    for (int i = 0, first = margin; i < words; ++i) {
      const int cell = first + kCells * (ahead > 0 ? words - 1 - i : i);
      const Word sees = at(borders + cell) | (at(clears + cell) & at(opens + cell + ahead)),
                 sum = at(sums + cell) + sees;
      std::memcpy(opens + cell, &sees, kCells);
      std::memcpy(sums + cell, &sum, kCells);
    }
  }
};

}  // namespace

const std::vector<glm::ivec3>& neighbour_directions() {
  static const std::vector<glm::ivec3> directions = [] {
    std::vector<glm::ivec3> all;
    for (int i = 0; i < 27; ++i) {
      if (i != 13) all.emplace_back(i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1);
    }
    return all;
  }();
  return directions;
}

Solid::Solid(const TriangleMesh& mesh, int cells) {
  const Box box = bounds_of(mesh.positions);
  const float diagonal = std::max(box.diagonal(), 1e-12F);
  const Vec3 shape = glm::max(box.extent() / diagonal, Vec3(0.05F));
  cell_size_ = diagonal * std::cbrt(shape.x * shape.y * shape.z / static_cast<float>(cells));
  size_ = 2 * glm::ivec3(ceil(box.extent() / (2 * cell_size_))) + 3;
  corner_ = box.centre() - Vec3(size_) * (cell_size_ / 2);
  fills_.assign(step({0, 0, size_.z}), Fill::outside);
  for (const auto& [a, b, c] : mesh.triangles) mark_triangle(mesh.positions[a], mesh.positions[b], mesh.positions[c]);
  mark_inside();
}

int Solid::cell_at(Vec3 place) const {
  return step(glm::clamp((place - corner_) / cell_size_, Vec3(0), Vec3(size_ - 1)));
}

Vec3 Solid::centre(int cell) const {
  const glm::ivec3 place(cell % size_.x, cell / size_.x % size_.y, cell / (size_.x * size_.y));
  return corner_ + (Vec3(place) + 0.5F) * cell_size_;
}

void Solid::mark_triangle(Vec3 a, Vec3 b, Vec3 c) {
  const auto steps_for = [&](float span) { return 1 + static_cast<int>(2.5F * span / cell_size_); };
  const int rows = steps_for(std::max(distance(a, b), distance(a, c)));
  for (int row = 0; row <= rows; ++row) {
    const float share = static_cast<float>(row) / static_cast<float>(rows);
    const Vec3 from = mix(a, b, share), to = mix(a, c, share);
    const int columns = steps_for(distance(from, to));
    for (int column = 0; column <= columns; ++column)
      fills_[cell_at(mix(from, to, static_cast<float>(column) / static_cast<float>(columns)))] = Fill::surface;
  }
}

void Solid::mark_inside() {
  constexpr int kWord = sizeof(std::uint64_t);
  const int margin = step({1, 1, 1});
  const std::vector<std::uint8_t> zeros(2 * margin + (cell_count() / kWord + 1) * kWord, 0);
  Sightlines lines{margin, std::vector<std::uint8_t>(zeros.size(), 1), zeros, zeros, zeros};
  for (int z = 1; z + 1 < size_.z; ++z) {
    for (int y = 1; y + 1 < size_.y; ++y) std::fill_n(&lines.border[margin + step({1, y, z})], size_.x - 2, 0);
  }
  std::ranges::transform(fills_, &lines.clear[margin], [](Fill fill) { return fill != Fill::surface; });
  for (const glm::ivec3 direction : neighbour_directions()) {
    const int ahead = step(direction);
    std::abs(ahead) < kWord ? lines.look<std::uint8_t>(ahead) : lines.look<std::uint64_t>(ahead);
  }
  for (int cell = 0; cell < cell_count(); ++cell) {
    if (fills_[cell] == Fill::outside && lines.escapes[margin + cell] <= kMostEscapes) fills_[cell] = Fill::inside;
  }
}

}  // namespace pinion
