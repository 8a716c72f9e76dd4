#pragma once

#include <optional>

#include "viewport/camera.h"
#include "viewport/lines.h"

namespace pinion {

// The move, rotate and scale handles. Handles 0 to 2 are the axes; `kCentre` works in the screen's plane,
// or scales evenly.
struct Gizmo {
  enum class Tool { move, rotate, scale };
  static constexpr int kCentre = 3;

  Tool tool = Tool::move;
  Vec3 position{0};
  Quat axes{1, 0, 0, 0};

  std::vector<Line> lines(const Camera& camera, int lit_handle) const;
  std::vector<Line> lines_of(const Camera& camera, int handle) const;
  // -1 for none.
  int handle_at(const Camera& camera, Vec2 pixel) const;
  // What dragging a handle between two pixels does: a move or turn in the world, or a scale along `axes`.
  // Snapping goes by a round length that suits the zoom, by 15°, or by tenths.
  Transform drag(const Camera& camera, int handle, Vec2 from, Vec2 to, bool snap) const;
};

}  // namespace pinion
