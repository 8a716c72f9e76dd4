#include "tests/support/tube_surfaces.h"

namespace pinion::test {
namespace {

constexpr float kThinnestInCells = 0.9F;  // a half thickness: anything thinner would fall between the samples

// Signed distances to tubes, on a grid.
class DistanceGrid {
 public:
  DistanceGrid(std::span<const Tube> tubes, int cells_along) {
    Box box;
    for (const Tube& tube : tubes) {
      for (const auto& [place, radius] : tube.points) {
        box.add(place - radius);
        box.add(place + radius);
      }
    }
    cell_ = box.diagonal() / static_cast<float>(cells_along);
    corner_ = box.low - 4 * cell_;
    size_ = glm::ivec3(box.extent() / cell_) + 9;
    values_.assign(index({0, 0, size_.z}), 2 * cell_);
    for (const Tube& tube : tubes) {
      for (int i = 1; i < count(tube.points); ++i) add_segment(tube, tube.points[i - 1], tube.points[i]);
    }
  }

  // Surface nets: a vertex in each cell that the surface crosses, and a quad across each edge that it does.
  TriangleMesh surface() const {
    TriangleMesh mesh;
    std::vector<int> vertices(values_.size(), -1);
    const auto vertex = [&](glm::ivec3 cell) {
      if (vertices[index(cell)] < 0) {
        vertices[index(cell)] = count(mesh.positions);
        mesh.positions.push_back(crossing_in(cell));
      }
      return vertices[index(cell)];
    };
    each_cell(glm::ivec3(1), size_ - 2, [&](glm::ivec3 cell) {
      for (int axis = 0; axis < 3; ++axis) {
        if (is_inside(cell) == is_inside(cell + unit(axis))) continue;
        const glm::ivec3 u = unit((axis + 1) % 3);
        const glm::ivec3 v = unit((axis + 2) % 3);
        std::array quad{vertex(cell), vertex(cell - u), vertex(cell - u - v), vertex(cell - v)};
        if (!is_inside(cell)) std::ranges::reverse(quad);
        mesh.triangles.push_back({quad[0], quad[1], quad[2]});
        mesh.triangles.push_back({quad[0], quad[2], quad[3]});
      }
    });
    return mesh;
  }

 private:
  static glm::ivec3 unit(int axis) { return {axis == 0, axis == 1, axis == 2}; }
  int index(glm::ivec3 cell) const { return cell.x + size_.x * (cell.y + size_.y * cell.z); }
  bool is_inside(glm::ivec3 cell) const { return values_[index(cell)] < 0; }

  template <class Visit>
  static void each_cell(glm::ivec3 first, glm::ivec3 last, Visit visit) {
    for (int z = first.z; z <= last.z; ++z) {
      for (int y = first.y; y <= last.y; ++y) {
        for (int x = first.x; x <= last.x; ++x) visit(glm::ivec3(x, y, z));
      }
    }
  }

  void add_segment(const Tube& tube, const Tube::Point& a, const Tube::Point& b) {
    const float reach = std::max(a.radius, b.radius) + 3 * cell_;
    const glm::ivec3 first((glm::min(a.place, b.place) - reach - corner_) / cell_);
    const glm::ivec3 last((glm::max(a.place, b.place) + reach - corner_) / cell_);
    each_cell(glm::max(first, 0), glm::min(last, size_ - 1), [&](glm::ivec3 cell) {
      const Vec3 place = corner_ + Vec3(cell) * cell_;
      const float share = share_along(place, a.place, b.place);
      const float radius = std::max(mix(a.radius, b.radius, share), kThinnestInCells * cell_);
      const float flatness = std::max(tube.flatness, kThinnestInCells * cell_ / radius);
      Vec3 offset = place - mix(a.place, b.place, share);
      offset += tube.thin_axis * (dot(offset, tube.thin_axis) * (1 / flatness - 1));
      values_[index(cell)] = std::min(values_[index(cell)], (length(offset) - radius) * flatness);
    });
  }

  Vec3 crossing_in(glm::ivec3 cell) const {
    Vec3 sum(0);
    float crossings = 0;
    each_cell(cell, cell + 1, [&](glm::ivec3 from) {
      for (int axis = 0; axis < 3; ++axis) {
        const glm::ivec3 to = from + unit(axis);
        if (from[axis] > cell[axis] || is_inside(from) == is_inside(to)) continue;
        sum += mix(Vec3(from), Vec3(to), values_[index(from)] / (values_[index(from)] - values_[index(to)]));
        crossings += 1;
      }
    });
    return corner_ + sum / crossings * cell_;
  }

  float cell_;
  Vec3 corner_;
  glm::ivec3 size_;
  std::vector<float> values_;
};

// With a ring or two that round off each end.
std::vector<Tube::Point> with_caps(std::vector<Tube::Point> points) {
  for (int end = 0; end < 2; ++end) {
    const Tube::Point last = points.back();
    const Vec3 onward = unit_or(last.place - points.end()[-2].place, kZ) * last.radius;
    points.push_back({last.place + 0.7F * onward, 0.7F * last.radius});
    points.push_back({last.place + onward, 0});
    std::ranges::reverse(points);
  }
  return points;
}

}  // namespace

TriangleMesh separate_surface(std::span<const Tube> tubes, int sides) {
  TriangleMesh mesh;
  for (const Tube& tube : tubes) {
    const std::vector<Tube::Point> points = with_caps(tube.points);
    const int first = count(mesh.positions);
    Vec3 aside = any_perpendicular(normalize(points[1].place - points[0].place));
    for (int i = 0; i < count(points); ++i) {
      const Vec3 here = points[i].place;
      const Vec3 along = unit_or(unit_or(points[std::min(i + 1, count(points) - 1)].place - here, Vec3(0)) +
                                     unit_or(here - points[std::max(i - 1, 0)].place, Vec3(0)),
                                 kZ);
      aside = unit_or(flattened(aside, along), any_perpendicular(along));
      for (int s = 0; s < sides; ++s) {
        Vec3 offset =
            angleAxis(2 * kPi * static_cast<float>(s) / static_cast<float>(sides), along) * aside * points[i].radius;
        offset -= tube.thin_axis * (dot(offset, tube.thin_axis) * (1 - tube.flatness));
        mesh.positions.push_back(here + offset);
        if (i == 0) continue;
        const int a = first + i * sides + s;
        const int b = first + i * sides + (s + 1) % sides;
        mesh.triangles.push_back({a - sides, b - sides, b});
        mesh.triangles.push_back({a - sides, b, a});
      }
    }
  }
  return mesh;
}

TriangleMesh fused_surface(std::span<const Tube> tubes, int cells_along) {
  return DistanceGrid(tubes, cells_along).surface();
}

}  // namespace pinion::test
