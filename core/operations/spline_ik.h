#pragma once

#include "core/schedule/rig.h"

namespace pinion {

// Bends a chain along a spline through its controls, and rolls it as they do. It stretches by moving joints apart,
// never by scaling them, so nothing below is sheared or squashed.
struct SplineIk : Operation {
  std::vector<int> chain;  // each the parent of the next
  std::vector<int> controls;
  int blend_channel = -1;
  int stretch_channel = -1;  // 0 keeps the bones' lengths; 1 spans the whole spline

  // Records where each joint sits beside the spline, so that the rest pose is kept however few the controls.
  void set_rest(std::span<const Mat4> rest_worlds);

  Dependencies dependencies(const Rig& rig) const override;
  void run(const Evaluation& now) const override;

 private:
  struct Seat {
    float share;
    Transform in_frame;
  };
  Transform frame_at(const Path& path, std::span<const Mat4> worlds, float share) const;

  std::vector<Seat> seats_;
  std::vector<Quat> control_frames_;  // in each control, +Z along the spline at rest
};

}  // namespace pinion
