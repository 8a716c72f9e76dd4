#include "core/shape/solid.h"

namespace pinion {
namespace {

constexpr int kMostEscapes = 5;  // of 26 directions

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
  std::vector<std::uint8_t> escapes(fills_.size(), 0), open(fills_.size());
  for (const glm::ivec3 direction : neighbour_directions()) {
    // A cell sees out if the next one that way does, so cells are visited from that side.
    std::ranges::fill(open, 1);
    const int ahead = step(direction), rows = size_.y * size_.z;
    for (int i = 0; i < rows; ++i) {
      const int row = ahead > 0 ? rows - 1 - i : i, y = row % size_.y, z = row / size_.y;
      if (y == 0 || z == 0 || y == size_.y - 1 || z == size_.z - 1) continue;
      for (int k = 1; k + 1 < size_.x; ++k) {
        const int cell = row * size_.x + (ahead > 0 ? size_.x - 1 - k : k);
        open[cell] = fills_[cell] == Fill::surface ? 0 : open[cell + ahead];
      }
    }
    for (int cell = 0; cell < count(open); ++cell) escapes[cell] += open[cell];
  }
  for (int cell = 0; cell < count(open); ++cell) {
    if (fills_[cell] == Fill::outside && escapes[cell] <= kMostEscapes) fills_[cell] = Fill::inside;
  }
}

}  // namespace pinion
