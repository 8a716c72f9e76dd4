#pragma once

#include "core/mesh/surface_query.h"
#include "rig/wing/kept/kept_wing.h"
#include "rig/wing/kept/relaxation.h"

namespace pinion::kept {

// Weights here are on a wing's *movers*: the skeleton's joints, then the sheet's knots, then two for each card.
class SheetBinding {
 public:
  explicit SheetBinding(const KeptWing& wing);

  int first_knot() const { return count(wing_.skeleton->joints); }
  int first_card_joint() const { return first_knot() + count(wing_.sheet.knots); }
  // For each vertex of the skin.
  const Weights& weights() const { return weights_; }
  // The point as the knots around it carry it.
  CarriedPoint on_sheet(Vec3 place) const;
  // Over as much of the wing's skin as shows how it stretches.
  Relaxation relaxation() const;
  // Evens out the weights where relaxing leaves the skin stretched, in the fold or at the ends of a wingbeat.
  void ease(const Relaxation& relaxation);

 private:
  VertexWeights weights_on_sheet(int vertex) const;
  float sink_of(int vertex) const;

  const KeptWing& wing_;
  SurfaceQuery lattice_;
  Weights weights_;
};

// Appends the knots' motions to the joints'.
void add_knot_motions(const Sheet& sheet, std::span<const Transform> frames, Motions& motions);

// Relaxes the sheet at each step of the fold, from where the step before left it, and keeps that in its table.
void settle_fold(KeptWing& wing, const Relaxation& relaxation);

}  // namespace pinion::kept
