#include "rig/wing/feather_mesh.h"

#include "core/shape/symmetry.h"

namespace pinion {
namespace {

// Flat faces cut the corners of a curved feather, and each layer of a stack must rise by that much: so they are even.
constexpr std::array kLongRings{0.F,   0.08F, 0.17F, 0.26F, 0.35F,  0.44F,  0.53F,
                                0.62F, 0.71F, 0.8F,  0.88F, 0.945F, 0.985F, 1.F};
constexpr std::array kShortRings{0.F, 0.18F, 0.36F, 0.55F, 0.73F, 0.88F, 0.965F, 1.F};
// From the outer edge to the inner one.
constexpr std::array kLongColumns{-1.F, -0.5F, 0.F, 0.34F, 0.67F, 1.F};
constexpr std::array kShortColumns{-1.F, -0.35F, 0.15F, 0.58F, 1.F};

// As a share of the widest.
float width_at(const FeatherShape& shape, float t) {
  const float base =
      is_long(shape.kind) ? mix(0.1F, 1.F, smoothstep(0.02F, 0.3F, t)) : mix(0.55F, 1.F, smoothstep(0.F, 0.4F, t));
  const float tip_span = std::min(mix(0.55F, 1.6F, shape.point) * shape.width / shape.length, 0.55F);
  const float into_tip = saturate((t - 1) / tip_span + 1);
  const float tip = std::pow(1 - square(into_tip), mix(0.5F, 0.75F, shape.point));
  return base * std::max(tip, 0.12F) * (1 - shape.narrowing * smoothstep(0.42F, 0.68F, t));
}

// The mean distance from the z axis of the vertices within a quarter of the length from `z`.
float spread_near(std::span<const Vec3> points, const Box& box, float z) {
  float sum = 0, found = 1e-6F;
  for (const Vec3 point : points) {
    if (std::abs(point.z - z) < box.extent().z / 4) {
      sum += std::abs(point.x - box.centre().x);
      ++found;
    }
  }
  return sum / found;
}

}  // namespace

Mesh make_feather(const FeatherShape& shape) {
  using Shares = std::span<const float>;
  const Shares rings = is_long(shape.kind) ? Shares(kLongRings) : Shares(kShortRings);
  const Shares columns = is_long(shape.kind) ? Shares(kLongColumns) : Shares(kShortColumns);

  Mesh mesh;
  std::vector<Vec2> uvs;
  std::vector<Vec3> normals;
  for (const float t : rings) {
    const float width = shape.width * width_at(shape, t);
    for (const float column : columns) {
      const float x = column * width * (column < 0 ? shape.outer_share : 1 - shape.outer_share);

      mesh.positions.emplace_back(x, shape.bow * square(shape.length) * t * (1 - t) - shape.camber * x * x,
                                  t * shape.length);
      uvs.emplace_back(0.5F + 0.5F * column, t);
      // Shaded rounder than it is, so that each feather reads as one.
      normals.push_back(normalize(Vec3(0.22F * column, 1, 0.12F * (2 * t - 1))));
    }
  }
  for (int ring = 0; ring + 1 < count(rings); ++ring) {
    for (int column = 0; column + 1 < count(columns); ++column) {
      const int first = ring * count(columns) + column;
      mesh.add_polygon({first, first + count(columns), first + count(columns) + 1, first + 1});
    }
  }
  for (const int v : mesh.corner_vertices) {
    mesh.corner_uvs.push_back(uvs[v]);
    mesh.corner_normals.push_back(normals[v]);
  }
  return mesh;
}

Mesh underside_of(const Mesh& feather) {
  constexpr float kThickness = 0.0004F;  // of its length: enough for a depth buffer to tell the two sides apart
  Mesh lower = feather;
  const Vec3 drop = kY * (kThickness * bounds_of(feather.positions).high.z);
  for (Vec3& position : lower.positions) position -= drop;
  for (Vec3& normal : lower.corner_normals) normal = -normal;
  // Each quad keeps its first corner, and so its diagonal: cut the other way, it would pass through the upper side.
  for (int quad = 0; quad < lower.polygon_count(); ++quad) {
    const int second = lower.polygon_starts[quad] + 1, fourth = second + 2;
    std::swap(lower.corner_vertices[second], lower.corner_vertices[fourth]);
    std::swap(lower.corner_normals[second], lower.corner_normals[fourth]);
    std::swap(lower.corner_uvs[second], lower.corner_uvs[fourth]);
  }
  return lower;
}

Mat4 feather_placement(const Mesh& mesh, const std::string& name) {
  const TriangleMesh surface{mesh.positions, vertex_triangles(mesh)};
  if (std::ranges::none_of(surface.triangles,
                           [&](const Triangle& t) { return length(area_normal(mesh.positions, t)) > 0; })) {
    throw Error("the feather mesh for {} is empty: it needs polygons with some area", name);
  }
  const Box given = bounds_of(mesh.positions);
  const Vec3 extent = given.extent();
  const bool as_documented = extent.z >= extent.x && extent.x >= extent.y && std::abs(given.low.z) < 0.15F * extent.z &&
                             given.low.x <= 0 && given.high.x >= 0;
  const Mat3 axes = surface_moments(surface).axes;
  Quat turn = as_documented ? Quat(1, 0, 0, 0) : conjugate(look_along(axes[0], axes[2].y < 0 ? -axes[2] : axes[2]));
  const auto turned = [&](std::vector<Vec3> points) {
    for (Vec3& point : points) point = turn * point;
    return points;
  };
  if (!as_documented) {
    // The quill is the end at the origin, if one is; otherwise the narrower end.
    const std::vector<Vec3> points = turned(surface_samples(surface, 400));
    const Box box = bounds_of(points);
    const bool at_an_end = std::min(std::abs(box.low.z), std::abs(box.high.z)) < 0.1F * box.extent().z;
    if (at_an_end ? box.centre().z < 0 : spread_near(points, box, box.low.z) > spread_near(points, box, box.high.z))
      turn = angleAxis(kPi, kY) * turn;
  }
  const std::vector<Vec3> points = turned(mesh.positions);
  const Box box = bounds_of(points);
  const auto end_near = [&](float z) {
    Box end;
    for (const Vec3 point : points) {
      if (std::abs(point.z - z) < 0.02F * box.extent().z) end.add(point);
    }
    return Vec3(end.centre().x, end.centre().y, z);
  };
  const Vec3 quill = end_near(box.low.z), shaft = (end_near(box.high.z) - quill) * Vec3(0, 1, 1);
  return to_matrix({{}, rotation_between(shaft, kZ), Vec3(1 / length(shaft))}) * to_matrix({-quill, turn});
}

BladeForm measure_form(const Mesh& mesh) {
  const Box box = bounds_of(mesh.positions);
  BladeForm form{box.high.z, std::min(box.low.x, -0.005F * box.high.z), std::max(box.high.x, 0.005F * box.high.z)};
  const auto terms = [&](Vec3 point) {
    return Vec2(point.z / form.length * (1 - point.z / form.length), -square(point.x / form.length));
  };
  glm::mat2 products(1e-9F);
  Vec2 sums(0);
  for (const Vec3 point : mesh.positions) {
    products += outerProduct(terms(point), terms(point));
    sums += terms(point) * point.y;
  }
  const Vec2 fitted = inverse(products) * sums;
  form.bow = fitted.x;
  form.camber = fitted.y / square(form.length);
  for (const Vec3 point : mesh.positions) {
    form.above = std::max(form.above, point.y - dot(fitted, terms(point)));
    form.below = std::max(form.below, dot(fitted, terms(point)) - point.y);
  }
  for (int p = 0; p < mesh.polygon_count(); ++p) {
    Box face;
    for (const int v : mesh.polygon(p)) face.add(mesh.positions[v]);
    form.longest_face = std::max(form.longest_face, face.extent().z / form.length);
    form.widest_face = std::max(form.widest_face, face.extent().x);
  }
  return form;
}

}  // namespace pinion
