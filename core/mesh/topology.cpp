#include "core/mesh/topology.h"

#include <tbb/parallel_sort.h>

#include <numeric>

#include "core/parallel.h"

namespace pinion {
namespace {

constexpr int kRowsInTask = 16384;

std::vector<std::array<int, 2>> edges_of(std::span<const Triangle> triangles) {
  std::vector<std::array<int, 2>> edges;
  edges.reserve(3 * triangles.size());
  for (const Triangle& triangle : triangles) {
    for (int k = 0; k < 3; ++k) edges.push_back({triangle[k], triangle[(k + 1) % 3]});
  }
  return edges;
}

std::vector<int> coincident_labels(std::span<const Vec3> positions) {
  const Box box = bounds_of(positions);
  const float tolerance = 1e-5F * box.diagonal();
  // Sweep along a direction that no modelled row of vertices follows.
  const Vec3 sweep = normalize(Vec3(0.5377F, 0.6911F, 0.4829F));
  struct Swept {
    float along;
    int vertex;
    Vec3 place;
  };
  std::vector<Swept> order(positions.size());
  for (int v = 0; v < count(positions); ++v) order[v] = {dot(positions[v] - box.low, sweep), v, positions[v]};
  tbb::parallel_sort(order, [](const Swept& a, const Swept& b) { return a.along < b.along; });
  Groups groups(count(positions));
  for (int a = 1; a < count(order); ++a) {
    for (int b = a - 1; b >= 0 && order[a].along - order[b].along <= tolerance; --b) {
      const float squared = length_squared(order[a].place - order[b].place);
      if (squared <= square(tolerance)) groups.join(order[a].vertex, order[b].vertex);
      if (squared == 0) break;  // its twin has already met the rest
    }
  }
  return groups.labels();
}

}  // namespace

Groups::Groups(int size) : parents_(size) { std::iota(parents_.begin(), parents_.end(), 0); }

int Groups::leader(int item) {
  while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
  return item;
}

void Groups::join(int a, int b) {
  a = leader(a);
  b = leader(b);
  parents_[std::max(a, b)] = std::min(a, b);
}

std::vector<int> Groups::labels() {
  std::vector<int> result(parents_.size());
  int next = 0;
  for (int item = 0; item < count(result); ++item) result[item] = leader(item) == item ? next++ : result[leader(item)];
  return result;
}

Adjacency::Adjacency(int size, std::span<const std::array<int, 2>> links) : starts_(size + 1, 0) {
  std::vector<int> ends(size + 1, 0);
  for (const auto& [a, b] : links) {
    ++ends[a + 1];
    ++ends[b + 1];
  }
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<int> all(ends.back());
  for (const auto& [a, b] : links) {
    all[ends[a]++] = b;
    all[ends[b]++] = a;
  }
  const auto row = [&](int item) { return std::span(all).first(ends[item]).subspan(item > 0 ? ends[item - 1] : 0); };
  parallel_each(size, kRowsInTask, [&](int item) {
    const std::span<int> own = row(item);
    std::ranges::sort(own);
    const auto last = std::remove(own.begin(), std::unique(own.begin(), own.end()), item);
    starts_[item + 1] = static_cast<int>(last - own.begin());
  });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  neighbours_.reserve(starts_.back());
  for (int item = 0; item < size; ++item) append(neighbours_, row(item).first(starts_[item + 1] - starts_[item]));
}

Adjacency::Adjacency(int size, std::span<const Triangle> triangles) : Adjacency(size, edges_of(triangles)) {}

std::vector<int> Adjacency::component_labels() const {
  Groups groups(size());
  for (int item = 0; item < size(); ++item) {
    for (const int other : of(item)) {
      if (other < item) groups.join(item, other);
    }
  }
  return groups.labels();
}

std::vector<Triangle> renumbered_triangles(std::span<const Triangle> triangles, std::span<const int> numbers) {
  std::vector<Triangle> kept;
  // Each triangle is listed under its lowest vertex, where a repeat will look for it.
  std::vector<int> last_at(numbers.size(), -1), earlier;
  kept.reserve(triangles.size());
  earlier.reserve(triangles.size());
  for (const auto& [a, b, c] : triangles) {
    const Triangle triangle{numbers[a], numbers[b], numbers[c]};
    if (triangle[0] == triangle[1] || triangle[1] == triangle[2] || triangle[2] == triangle[0]) continue;
    const int lowest = std::ranges::min(triangle);
    const auto is_its_corner = [&](int vertex) { return contains(triangle, vertex); };
    int twin = last_at[lowest];
    while (twin >= 0 && !std::ranges::all_of(kept[twin], is_its_corner)) twin = earlier[twin];
    if (twin >= 0) continue;
    earlier.push_back(std::exchange(last_at[lowest], count(kept)));
    kept.push_back(triangle);
  }
  return kept;
}

Welded weld(std::span<const Vec3> positions, std::span<const Triangle> triangles) {
  Welded welded{.vertex = coincident_labels(positions)};
  for (int v = 0; v < count(positions); ++v) {
    if (welded.vertex[v] == count(welded.mesh.positions)) welded.mesh.positions.push_back(positions[v]);
  }
  welded.mesh.triangles = renumbered_triangles(triangles, welded.vertex);
  return welded;
}

}  // namespace pinion
