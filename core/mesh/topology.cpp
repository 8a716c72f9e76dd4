#include "core/mesh/topology.h"

#include <numeric>

namespace pinion {
namespace {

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
  std::vector<std::pair<float, int>> order(positions.size());
  for (int v = 0; v < count(positions); ++v) order[v] = {dot(positions[v] - box.low, sweep), v};
  std::ranges::sort(order);
  Groups groups(count(positions));
  for (int a = 1; a < count(order); ++a) {
    const Vec3 here = positions[order[a].second];
    for (int b = a - 1; b >= 0 && order[a].first - order[b].first <= tolerance; --b) {
      const float squared = length_squared(here - positions[order[b].second]);
      if (squared <= square(tolerance)) groups.join(order[a].second, order[b].second);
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
  for (int item = 0; item < size; ++item) {
    const auto begin = all.begin() + (item > 0 ? ends[item - 1] : 0), end = all.begin() + ends[item];
    std::sort(begin, end);
    std::copy_if(begin, std::unique(begin, end), std::back_inserter(neighbours_), [&](int n) { return n != item; });
    starts_[item + 1] = count(neighbours_);
  }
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

Welded weld(std::span<const Vec3> positions, std::span<const Triangle> triangles) {
  Welded welded{.vertex = coincident_labels(positions)};
  for (int v = 0; v < count(positions); ++v) {
    if (welded.vertex[v] == count(welded.mesh.positions)) welded.mesh.positions.push_back(positions[v]);
  }
  // Each triangle is listed under its lowest vertex, where a repeat will look for it.
  std::vector<int> last_at(welded.mesh.positions.size(), -1), earlier;
  for (Triangle triangle : triangles) {
    for (int& vertex : triangle) vertex = welded.vertex[vertex];
    if (triangle[0] == triangle[1] || triangle[1] == triangle[2] || triangle[2] == triangle[0]) continue;
    const int lowest = std::ranges::min(triangle);
    int twin = last_at[lowest];
    while (twin >= 0 && !std::ranges::is_permutation(triangle, welded.mesh.triangles[twin])) twin = earlier[twin];
    if (twin >= 0) continue;
    earlier.push_back(std::exchange(last_at[lowest], count(welded.mesh.triangles)));
    welded.mesh.triangles.push_back(triangle);
  }
  return welded;
}

}  // namespace pinion
