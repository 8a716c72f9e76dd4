#pragma once

#include "core/mesh/mesh.h"
#include "rig/wing/kept/carried_point.h"

namespace pinion::kept {

// What the dials ask of a sheet.
struct SheetDials {
  float fold = 0;  // from 0 to 1
  float unfurl = 1;
  float tension = 1;  // at 0 the sheet only rides on the skin, as that was bound
  float spread = 0;
  Vec3 lifts{0};  // of a membrane, its billow; of a feathered wing, the flex of its tip, middle and body end
};

// A lattice over a wing: ribs from the body outwards, each with knots from the arm to the trailing edge. A knot that
// is not pinned becomes a helper joint, and the skin is bound to the three around it.
struct Sheet {
  static constexpr int kStations = 4;  // knots on a rib
  static constexpr int kFoldSteps = 20;

  // What the skin at a knot stays with: nothing but the knot, the bones that it was bound to, or the trunk.
  enum class Pin { none, bones, trunk };
  struct Knot {
    std::string name;  // of its joint
    Pin pin = Pin::none;
    CarriedPoint ridden;  // on the skin as that was bound
    CarriedPoint taut;    // stretched between the bones around it; empty if it always rides
    CarriedPoint spars;   // the bones on either side, which steady its axes where the lattice collapses
    float pleat = 0;      // metres that it rises when its panel is wholly gathered
    Vec3 lifts{0};        // metres that it rises for each of the dials' lifts
    float swing = 0;      // metres that it moves outwards for a spread of 1
    // Set by `Sheet::measure`.
    int carrier = 0;  // the joint with most weight there
    Vec3 across;      // between its neighbours, as modelled
    Vec3 along;
    Transform modelled;  // +Z along its rib, and +Y out of the wing's upper side
  };
  std::vector<Knot> knots;  // rib by rib
  // For each step of the fold and each knot, how far it is moved, in the axes of its carrier as modelled.
  using FoldTable = std::vector<std::vector<Vec3>>;
  FoldTable shaped;   // before the knots are turned to follow the lattice
  FoldTable relaxed;  // and afterwards, so that relaxing never turns them

  int rib_count() const { return count(knots) / kStations; }
  static int knot_at(int rib, int station) { return rib * kStations + station; }
  static float share_at(int station) { return static_cast<float>(station) / (kStations - 1); }

  // Once the knots are laid out.
  void measure();
  // Each knot's place, axes and scale, given the motions of the joints.
  void pose(const Motions& motions, const SheetDials& dials, std::vector<Transform>& frames) const;
  Mat4 motion_of(int knot, const Transform& frame) const;
  TriangleMesh modelled_lattice() const;

 private:
  struct Tangents {
    Vec3 across;
    Vec3 along;
  };
  Tangents tangents_at(int knot, std::span<const Transform> frames) const;
  Vec3 look_up(const FoldTable& table, int knot, const Motions& motions, const SheetDials& dials) const;
  void orient(const Motions& motions, std::span<Transform> frames) const;
};

}  // namespace pinion::kept
