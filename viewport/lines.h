#pragma once

#include "core/math.h"

namespace pinion {

// A segment in the world, `width` pixels wide. With both ends together it is a dot.
struct Line {
  Vec3 start;
  Vec3 end;
  Vec4 colour;
  float width;
};

// Adds lines in one style, through a placement.
struct Pen {
  std::vector<Line>& lines;
  Vec4 colour;
  float width = 1.5F;
  Mat4 placement{1};

  void line(Vec3 start, Vec3 end) const {
    lines.push_back({transform_point(placement, start), transform_point(placement, end), colour, width});
  }
  void dot(Vec3 place) const { line(place, place); }
  void loop(std::initializer_list<Vec3> corners) const {
    for (Vec3 last = corners.end()[-1]; const Vec3 corner : corners) line(std::exchange(last, corner), corner);
  }
  void circle(Vec3 centre, Vec3 u, Vec3 v, int steps = 24) const {
    const auto at = [&](int step) {
      const float angle = 2 * kPi * static_cast<float>(step) / static_cast<float>(steps);
      return centre + u * std::cos(angle) + v * std::sin(angle);
    };
    for (int step = 0; step < steps; ++step) line(at(step), at(step + 1));
  }
};

}  // namespace pinion
