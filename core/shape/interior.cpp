#include "core/shape/interior.h"

#include <numeric>
#include <queue>

#include "core/mesh/topology.h"
#include "core/parallel.h"
#include "core/shape/solid.h"

namespace pinion {

Interior::Interior(const SurfaceQuery& surface, int cells, const std::function<float(const Voxel&)>& core_score) {
  const Solid solid(surface.mesh(), cells);
  cell_size_ = solid.cell_size();
  std::vector<int> voxel_of(solid.cell_count(), -1), cell_of;
  for (int cell = 0; cell < solid.cell_count(); ++cell) {
    if (solid.fill(cell) == Solid::Fill::outside) continue;
    voxel_of[cell] = count(cell_of);
    cell_of.push_back(cell);
  }
  voxels_.resize(cell_of.size());
  links_.resize(cell_of.size());
  parallel_each(count(cell_of), 256, [&](int v) {
    voxels_[v].position = solid.centre(cell_of[v]);
    for (const glm::ivec3 direction : neighbour_directions()) {
      const int cell = cell_of[v] + solid.step(direction);
      if (cell >= 0 && cell < count(voxel_of) && voxel_of[cell] >= 0) links_[v].push_back(voxel_of[cell]);
    }
  });

  // Depth is measured from the outer skin, so that faces buried in the body do not count.
  std::vector<int> outer(voxels_.size(), -1);
  std::queue<int> front;
  for (int v = 0; v < count(voxels_); ++v) {
    if (count(links_[v]) < count(neighbour_directions()) && solid.fill(cell_of[v]) == Solid::Fill::surface)
      outer[v] = v, front.push(v);
  }
  for (; !front.empty(); front.pop()) {
    const int source = outer[front.front()];
    for (const int next : links_[front.front()]) {
      const float depth = distance(voxels_[next].position, voxels_[source].position);
      if (outer[next] < 0 || depth < voxels_[next].depth - 1e-3F * cell_size_)
        outer[next] = source, voxels_[next].depth = depth, front.push(next);
    }
  }
  core_ = best_index(count(voxels_), [&](int v) { return core_score(voxels_[v]); });
  bridge_pieces(0.04F * bounds_of(surface.mesh().positions).diagonal());
  const std::vector<float> reaches = walk(false);
  walk(true);
  for (int v = 0; v < count(voxels_); ++v) voxels_[v].reach = reaches[v];
}

void Interior::bridge_pieces(float longest_bridge) {
  Groups groups(count(voxels_));
  std::vector<int> skin;
  for (int v = 0; v < count(voxels_); ++v) {
    for (const int other : links_[v]) groups.join(v, other);
    if (voxels_[v].depth == 0) skin.push_back(v);
  }
  const std::vector<int> pieces = groups.labels();
  if (label_count(pieces) == 1) return;
  // Each voxel stands in as a triangle with no size, so that the ray tracer's tree finds neighbours.
  TriangleMesh points;
  for (const int v : skin) points.add(std::array{voxels_[v].position}, std::array<Triangle, 1>{});
  const SurfaceQuery query(std::move(points));
  std::vector<std::tuple<float, int, int>> bridges;
  for (const int v : skin) {
    if (pieces[v] == pieces[core_]) continue;
    const auto hit =
        query.nearest(voxels_[v].position, longest_bridge, [&](int other) { return pieces[skin[other]] != pieces[v]; });
    if (hit) bridges.emplace_back(hit->distance, v, skin[hit->point.triangle]);
  }
  std::ranges::sort(bridges);
  for (const auto& [gap, a, b] : bridges) {
    if (groups.leader(a) == groups.leader(b)) continue;
    groups.join(a, b);
    links_[a].push_back(b), links_[b].push_back(a);
  }
}

std::vector<float> Interior::walk(bool centred) {
  std::vector<float> costs(voxels_.size(), kInfinity);
  std::priority_queue<std::pair<float, int>, std::vector<std::pair<float, int>>, std::greater<>> front;
  costs[core_] = 0;
  for (front.emplace(0, core_); !front.empty();) {
    const auto [cost, from] = front.top();
    front.pop();
    if (cost > costs[from]) continue;
    for (const int to : links_[from]) {
      const float step = distance(voxels_[from].position, voxels_[to].position);
      const float total = cost + (centred ? step / square(voxels_[to].depth / cell_size_ + 0.7F) : step);
      if (total >= costs[to]) continue;
      costs[to] = total, voxels_[to].parent = from;
      front.emplace(total, to);
    }
  }
  return costs;
}

int Interior::nearest(Vec3 place) const {
  return best_index(count(voxels_), [&](int v) {
    return voxels_[v].reach < kInfinity ? -length_squared(voxels_[v].position - place) : -kInfinity;
  });
}

std::vector<Interior::Tip> Interior::tips(float least_prominence, const std::function<bool(Vec3)>& counts) const {
  std::vector<int> order;
  for (int v = 0; v < count(voxels_); ++v) {
    if (voxels_[v].reach < kInfinity && counts(voxels_[v].position)) order.push_back(v);
  }
  std::ranges::stable_sort(order, std::greater<>(), [&](int v) { return voxels_[v].reach; });
  // Flood from the far ends inwards; when two floods meet, the one that started nearer the core ends.
  std::vector<int> rank(voxels_.size(), -1);
  std::vector<float> lowest(order.size());
  Groups floods(count(order));
  for (int r = 0; r < count(order); ++r) {
    rank[order[r]] = r;
    lowest[r] = voxels_[order[r]].reach;
    for (const int other : links_[order[r]]) {
      if (rank[other] < 0) continue;
      lowest[floods.leader(rank[other])] = voxels_[order[r]].reach;
      floods.join(r, rank[other]);
    }
  }
  std::vector<Tip> found;
  for (int r = 0; r < count(order); ++r) {
    if (const float prominence = voxels_[order[r]].reach - lowest[r]; prominence > least_prominence)
      found.push_back({order[r], prominence});
  }
  std::ranges::stable_sort(found, std::greater<>(), &Tip::prominence);
  return found;
}

std::vector<Vec3> Interior::way_to_core(int voxel) const {
  std::vector<Vec3> way;
  for (int v = voxel; v >= 0; v = voxels_[v].parent) way.push_back(voxels_[v].position);
  for (int round = 0; round < 4; ++round) {
    const std::vector<Vec3> rough = way;
    for (int i = 1; i + 1 < count(way); ++i) way[i] = (rough[i - 1] + rough[i] + rough[i + 1]) / 3.F;
  }
  return way;
}

std::vector<int> Interior::region(int start, const std::function<bool(Vec3)>& counts) const {
  std::vector<bool> seen(voxels_.size());
  std::vector<int> found{start};
  seen[start] = true;
  for (int i = 0; i < count(found); ++i) {
    for (const int next : links_[found[i]]) {
      if (!seen[next] && counts(voxels_[next].position)) seen[next] = true, found.push_back(next);
    }
  }
  return found;
}

}  // namespace pinion
