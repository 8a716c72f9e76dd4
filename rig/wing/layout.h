#pragma once

#include "rig/wing/feather_mesh.h"
#include "rig/wing/wing_anatomy.h"

// Where each feather grows on the spread wing, and its shape.
namespace pinion {

// How a feather or a control sits on the arm: with the wing spread, and with it folded.
struct Seat {
  struct Pose {
    Vec3 offset{0};  // from the place on the arm, before the arm's turn there
    Quat turn{1, 0, 0, 0};
    float bend = 0;
  };
  float along = 0;
  float lead = 0;
  float with_body = 0;
  Pose spread;
  Pose folded;

  // The place on the arm, and the arm's turn there.
  Transform base(const Arm& arm, const PosedArm& posed) const {
    const Quat turn = posed.turn_at(along);
    return {mix(arm.place(posed.joints, along, lead), arm.place(along, lead), with_body),
            with_body > 0 ? slerp(turn, Quat(1, 0, 0, 0), with_body) : turn};
  }
  // The pose that puts a feather just there, on this pose of the arm.
  Pose pose_for(const Arm& arm, const PosedArm& posed, const Blade& blade) const {
    const Transform on_arm = base(arm, posed);
    const Quat back = conjugate(on_arm.rotation);
    return {back * (blade.quill - on_arm.translation), back * blade.chord, blade.bend};
  }
};

struct LaidFeather {
  const FeatherGroup* group;
  int number;   // from 1
  float share;  // of the way from the group's first feather to its last
  Side side;
  Seat seat;
  FeatherShape shape;
  float flight_length;   // of the flight feather that it lies on, whose curve it follows
  float spread_radians;  // how far outwards a `spread` of 1 turns it

  // Such as "primary_03_L".
  std::string role() const { return fmt::format("{}_{:02}{}", group->name, number, suffix_of(side)); }
};

struct Layout {
  std::vector<LaidFeather> feathers;  // the lowest first
  float length = 0;                   // from the shoulder to the tip
  float area = 0;
  float feather_size = 0;
  float primary_length = 0;  // of the longest
  float primary_width = 0;
  float chord = 0;  // the length of the innermost secondary
  // Neighbours nest only if they curve alike, so all share these: a vane falls by camber · x², and a shaft by bow · z².
  float camber = 0;
  float bow = 0;
};

Layout lay_out_wing(const WingAnatomy::Wing& wing, const Settings& settings);
// Both halves, in the trunk's axes. Its seats are on an arm whose joints are all at the tail's root.
Layout lay_out_tail(const WingAnatomy::Tail& tail, const Settings& settings);

}  // namespace pinion
