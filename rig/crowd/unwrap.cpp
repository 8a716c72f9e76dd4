#include "rig/crowd/unwrap.h"

#include <map>
#include <numeric>

namespace pinion {
namespace {

// Of the picture's width, on every side of a chart: enough that filtering does not mix it with the next.
constexpr float kChartMargin = 0.004F;

// 0 to 2 for the positive axes, and 3 to 5 for the negative.
int facing_axis(const Mesh& mesh, int polygon) {
  const std::span<const int> vertices = mesh.polygon(polygon);
  Vec3 normal(0);
  for (int i = 2; i < count(vertices); ++i)
    normal += area_normal(mesh.positions, {vertices[0], vertices[i - 1], vertices[i]});
  return best_index(6, [&](int axis) { return axis < 3 ? normal[axis] : -normal[axis - 3]; });
}

// For each polygon, the first of its chart. Corners meet by place, since a faceted mesh shares no vertices.
std::vector<int> chart_leaders(const Mesh& mesh, std::span<const int> axes) {
  std::vector<int> leaders(axes.size());
  std::iota(leaders.begin(), leaders.end(), 0);
  const auto leader_of = [&](int polygon) {
    while (leaders[polygon] != polygon) polygon = leaders[polygon] = leaders[leaders[polygon]];
    return polygon;
  };
  std::map<std::tuple<int, float, float, float>, int> first_at;
  for (int p = 0; p < count(axes); ++p) {
    for (const int vertex : mesh.polygon(p)) {
      const Vec3 place = mesh.positions[vertex];
      const int other = leader_of(first_at.try_emplace({axes[p], place.x, place.y, place.z}, p).first->second);
      const int own = leader_of(p);
      leaders[std::max(own, other)] = std::min(own, other);
    }
  }
  for (int p = 0; p < count(axes); ++p) leaders[p] = leader_of(p);
  return leaders;
}

struct Chart {
  Box box;  // of its projection
  Vec2 corner{0};
};

// Gives whether they all fit in a square of that side.
bool pack_on_shelves(std::span<Chart* const> tallest_first, float side, float margin) {
  Vec2 next(0);
  float shelf = 0;
  for (Chart* chart : tallest_first) {
    const Vec2 size = Vec2(chart->box.extent()) + 2 * margin;
    if (next.x + size.x > side) next = {0, shelf};
    chart->corner = next + margin;
    shelf = std::max(shelf, next.y + size.y);
    next.x += size.x;
    if (next.x > side || shelf > side) return false;
  }
  return true;
}

}  // namespace

void unwrap_by_axes(Mesh& mesh) {
  std::vector<int> axes(mesh.polygon_count());
  for (int p = 0; p < count(axes); ++p) axes[p] = facing_axis(mesh, p);
  const std::vector<int> leaders = chart_leaders(mesh, axes);

  std::map<int, Chart> charts;
  mesh.corner_uvs.resize(mesh.corner_vertices.size());
  for (int p = 0; p < count(axes); ++p) {
    for (int c = mesh.polygon_starts[p]; c < mesh.polygon_starts[p + 1]; ++c) {
      const Vec3 place = mesh.positions[mesh.corner_vertices[c]];
      mesh.corner_uvs[c] = {place[(axes[p] + 1) % 3], place[(axes[p] + 2) % 3]};
      charts[leaders[p]].box.add(Vec3(mesh.corner_uvs[c], 0));
    }
  }
  std::vector<Chart*> order;
  float area = 1e-20F;
  for (auto& [leader, chart] : charts) {
    order.push_back(&chart);
    area += chart.box.extent().x * chart.box.extent().y;
  }
  std::ranges::stable_sort(order, {}, [](const Chart* chart) { return -chart->box.extent().y; });
  // However many charts there are, their margins leave them room.
  const float margin = std::min(kChartMargin, 0.2F / std::sqrt(static_cast<float>(count(order) + 1)));
  float side = std::sqrt(area);
  while (!pack_on_shelves(order, side, margin * side)) side *= 1.04F;

  for (int p = 0; p < count(axes); ++p) {
    const Chart& chart = charts[leaders[p]];
    for (int c = mesh.polygon_starts[p]; c < mesh.polygon_starts[p + 1]; ++c)
      mesh.corner_uvs[c] = (mesh.corner_uvs[c] - Vec2(chart.box.low) + chart.corner) / side;
  }
}

}  // namespace pinion
