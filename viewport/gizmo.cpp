#include "viewport/gizmo.h"

#include "viewport/handles.h"

namespace pinion {
namespace {

constexpr float kPixels = 80;
constexpr std::array<Vec4, 4> kColours{
    {{0.98F, 0.3F, 0.32F, 1}, {0.5F, 0.87F, 0.25F, 1}, {0.28F, 0.56F, 1, 1}, {0.85F, 0.85F, 0.85F, 1}}};

float snapped(float value, float step) { return step > 0 ? std::round(value / step) * step : value; }

float turn_angle(const Gizmo& gizmo, const Camera& camera, Vec3 axis, Vec2 from, Vec2 to) {
  if (std::abs(dot(axis, camera.forward())) > 0.25F) {
    const auto on_ring = [&](Vec2 pixel) {
      return intersection(camera.ray_through(pixel), {gizmo.position, axis}) - gizmo.position;
    };
    return signed_angle(on_ring(from), on_ring(to), axis);
  }
  // Seen edge on, the ring rolls like a wheel under the cursor.
  const Vec3 along = conjugate(camera.rotation()) * normalize(cross(camera.forward(), axis));
  return dot(to - from, Vec2(along.x, -along.y)) / kPixels;
}

}  // namespace

std::vector<Line> Gizmo::lines_of(const Camera& camera, int handle) const {
  std::vector<Line> result;
  const float size = kPixels * camera.metres_per_pixel(position);
  const Pen pen{result, kColours[handle], 2.2F,
                to_matrix({position, handle == kCentre ? camera.rotation() : axes, Vec3(size)})};
  if (handle == kCentre) {
    const float radius = tool == Tool::rotate ? 1.15F : 0.12F;
    pen.circle({}, kX * radius, kY * radius, 40);
    return result;
  }
  const Vec3 axis = Mat3(1)[handle], u = Mat3(1)[(handle + 1) % 3], v = Mat3(1)[(handle + 2) % 3];
  if (tool == Tool::rotate) {
    pen.circle({}, u, v, 48);
    std::erase_if(result,
                  [&](const Line& line) { return dot(line.start - position, camera.forward()) > 0.25F * size; });
    return result;
  }
  pen.line(axis * 0.2F, axis);
  if (tool == Tool::scale) Pen{result, pen.colour, 10, pen.placement}.dot(axis);
  for (const Vec3 aside : {u, v, -u, -v}) {
    if (tool == Tool::move) pen.loop({axis * 1.05F, axis * 0.85F + aside * 0.05F, axis * 0.85F});
  }
  return result;
}

std::vector<Line> Gizmo::lines(const Camera& camera, int lit_handle) const {
  std::vector<Line> result;
  for (int handle = 0; handle <= kCentre; ++handle) {
    for (Line line : lines_of(camera, handle)) {
      if (handle == lit_handle) {
        line.colour = {1, 0.95F, 0.4F, 1};
        line.width += 1;
      }
      result.push_back(line);
    }
  }
  return result;
}

int Gizmo::handle_at(const Camera& camera, Vec2 pixel) const {
  if (tool != Tool::rotate && distance(pixel, camera.to_screen(position)) < 0.15F * kPixels) return kCentre;
  int found = -1;
  float nearest = 7;
  for (int handle = 0; handle <= kCentre; ++handle) {
    for (const Line& line : lines_of(camera, handle)) {
      if (const float pixels = distance_on_screen(camera, line, pixel); pixels < nearest) {
        nearest = pixels;
        found = handle;
      }
    }
  }
  return found;
}

Transform Gizmo::drag(const Camera& camera, int handle, Vec2 from, Vec2 to, bool snap) const {
  const Vec3 axis = handle == kCentre ? -camera.forward() : axes * Mat3(1)[handle];
  if (tool == Tool::rotate)
    return {.rotation = angleAxis(snapped(turn_angle(*this, camera, axis, from, to), snap ? radians(15.F) : 0), axis)};

  const Plane plane{position, handle == kCentre ? axis : unit_or(flattened(camera.forward(), axis), camera.forward())};
  const Vec3 moved = intersection(camera.ray_through(to), plane) - intersection(camera.ray_through(from), plane);
  const float size = kPixels * camera.metres_per_pixel(position);
  if (tool == Tool::scale) {
    const float growth = handle == kCentre ? (to.x - from.x + from.y - to.y) / kPixels : dot(moved, axis) / size;
    const float factor = std::max(snapped(1 + growth, snap ? 0.1F : 0), 0.01F);
    return {.scale = handle == kCentre ? Vec3(factor) : 1.F + Mat3(1)[handle] * (factor - 1)};
  }
  const float step = snap ? std::pow(10.F, std::round(std::log10(size / 4))) : 0;
  if (handle != kCentre) return {axis * snapped(dot(moved, axis), step)};
  return {{snapped(moved.x, step), snapped(moved.y, step), snapped(moved.z, step)}};
}

}  // namespace pinion
