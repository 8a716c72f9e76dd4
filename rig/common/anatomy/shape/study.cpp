#include "rig/common/anatomy/shape/study.h"

#include "core/parallel.h"
#include "core/progress.h"
#include "rig/common/anatomy/shape/reading_parts.h"
#include "rig/common/anatomy/shape/trial.h"

namespace pinion::fitting {
namespace {

constexpr float kSameSideCosine = 0.9F;
constexpr float kLeastPropGain = 1;  // in the cost of the best reading: any simpler body costs a little less
constexpr float kUprightCosine = 0.9F;

Study study(PiecedSurface surface, const BodyTemplate* plan, const FitHints& hints, Vec3 up = kY) {
  Study made{std::make_unique<BodySurface>(std::move(surface), hints.marks, up)};
  const std::span<const BodyTemplate> plans = plan != nullptr ? std::span(plan, 1) : bundled_templates();
  made.readings = find_readings(*made.body, plans, plan == nullptr, hints);
  if (made.readings.empty())
    throw Error("the mesh has no two ends to run a spine between; check its marks, if it has any");
  return made;
}

// A piece that the artist marked is part of the creature, whatever it looks like.
void keep_marked(const PiecedSurface& surface, std::span<const LimbMark> marks, std::vector<bool>& dropped) {
  for (const LimbMark& mark : marks) {
    const int triangle = SurfaceQuery(surface.mesh).nearest(mark.place)->point.triangle;
    dropped[surface.piece_of[surface.mesh.triangles[triangle][0]]] = false;
  }
}

// Studies the body again without what may be props, and keeps that study if it makes better sense.
void set_props_aside(Study& current, Vec3 left, const BodyTemplate* plan, const FitHints& hints) {
  if (current.readings.front().layout->symmetric) return;
  std::vector<Prop> props = find_props(*current.body, left);
  std::vector<bool> dropped(current.body->source.pieces.size(), false);
  for (const Prop& prop : props) {
    for (const int piece : prop.pieces) dropped[piece] = true;
  }
  keep_marked(current.body->source, hints.marks, dropped);
  std::erase_if(props, [&](const Prop& prop) {
    return !std::ranges::all_of(prop.pieces, [&](int piece) { return dropped[piece]; });
  });
  if (props.empty()) return;
  Study bare = study(without_pieces(current.body->source, dropped), plan, hints, current.readings.front().up);
  if (bare.readings.front().cost() + kLeastPropGain > current.readings.front().cost()) return;
  current = std::move(bare);
  current.props = std::move(props);
}

// Builds the skeletons of the best readings, and ranks them again with what their trials show.
void try_readings(Study& current, bool is_named) {
  const std::span<Reading> best = std::span(current.readings).first(std::min(count(current.readings), kMostTried));
  parallel_each(count(best), 1, [&](int r) {
    const Doubts none{.sets = std::vector<bool>(best[r].roles.size(), false)};
    best[r].evidence.add(
        try_skeleton(*current.body, best[r], parts_of(*current.body, best[r], none, is_named)).evidence);
  });
  std::ranges::stable_sort(best, {}, &Reading::cost);
}

}  // namespace

Study study_creature(PiecedSurface surface, const BodyTemplate* plan, const FitHints& hints) {
  std::vector<bool> garments = find_garments(surface);
  keep_marked(surface, hints.marks, garments);
  if (contains(garments, true)) surface = without_pieces(surface, garments);
  report_progress(0.1F);
  Study found = study(std::move(surface), plan, hints);
  if (const Vec3 up = found.readings.front().up; up.y < kUprightCosine)
    found = study(found.body->source, plan, hints, up);
  report_progress(0.4F);
  // A large prop can spoil the reading, but seldom the plane in which most of the surface mirrors itself.
  const Vec3 mirror = found.body->symmetries.front().plane.normal;
  const Vec3 left = found.readings.front().left;
  set_props_aside(found, left, plan, hints);
  if (found.props.empty() && std::abs(dot(mirror, left)) < kSameSideCosine) set_props_aside(found, mirror, plan, hints);
  try_readings(found, plan != nullptr);
  return found;
}

}  // namespace pinion::fitting
