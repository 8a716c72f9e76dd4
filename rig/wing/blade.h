#pragma once

#include "core/math.h"

namespace pinion {

// A feather's mesh as the stacking sees it: a slab about a curved rectangle. The quill is at the origin, the tip on
// +Z, and +Y is the upper side.
struct BladeForm {
  float length = 1;
  float x_low = 0;
  float x_high = 0;
  float bow = 0;     // the shaft's height is bow · t(1 - t) at a share t of its length
  float camber = 0;  // the vanes fall by camber · x²
  float above = 0;
  float below = 0;
  float longest_face = 0;  // as a share of the length
  float widest_face = 0;

  BladeForm scaled(float by) const {
    return {length * by, x_low * by, x_high * by,  bow * by,        camber / by,
            above * by,  below * by, longest_face, widest_face * by};
  }
  // With its vanes drawn together, which curls them.
  BladeForm narrowed(float by) const {
    return {length, x_low * by, x_high * by, bow, camber / square(by), above, below, longest_face, widest_face * by};
  }
  BladeForm mirrored() const { return {length, -x_high, -x_low, bow, camber, above, below, longest_face, widest_face}; }
};

// A posed feather. It bends at a hinge in its middle, whose weight rises evenly from quill to tip, which makes the
// shaft an exact parabola in any program that skins linearly.
struct Blade {
  BladeForm form;
  Vec3 quill{0};
  Quat chord{1, 0, 0, 0};  // +Z runs from the quill to the tip
  float bend = 0;          // radians from the shaft at the quill up to the chord: about half the turn at the tip

  // The cosine of half the bend, by which the chord is shorter than the straight feather.
  float chord_share() const { return 1 - bend * bend / 8; }
  float chord_length() const { return form.length * chord_share(); }
  Transform first_joint() const { return {quill, chord * angleAxis(bend / 2, kX)}; }
  // In the first joint, for a feather whose mesh is `mesh_length` long.
  Transform second_joint(float mesh_length) const { return {kZ * (mesh_length / 2), angleAxis(-bend, kX)}; }
  // Along the way in which its shaft leaves the quill.
  Blade straightened() const { return {form, quill, chord * angleAxis(bend, kX)}; }
};

// Across x = 0.
inline Vec3 mirrored(Vec3 point) { return {-point.x, point.y, point.z}; }
inline Quat mirrored(Quat turn) { return {turn.w, turn.x, -turn.y, -turn.z}; }
inline Transform mirrored(const Transform& place) {
  return {mirrored(place.translation), mirrored(place.rotation), place.scale};
}
inline Blade mirrored(const Blade& blade) {
  return {blade.form.mirrored(), mirrored(blade.quill), mirrored(blade.chord), blade.bend};
}

}  // namespace pinion
