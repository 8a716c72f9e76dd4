#include "rig/wing/kept/sheet.h"

namespace pinion::kept {
namespace {

// How much the spars' own turn counts towards a knot's axes, against the lattice at its modelled size.
constexpr float kSteadying = 0.2F;
// A knot's scale along the sheet stays between these, and gathered skin thins to this share.
constexpr float kLeastKnotScale = 0.12F, kMostKnotScale = 1.1F, kGatheredThickness = 0.5F;

Quat axes_of(Vec3 across, Vec3 along) {
  const Vec3 forward = unit_or(along, -kZ);
  return look_along(forward, unit_or(cross(across, forward), any_perpendicular(forward)));
}

float ratio_of(Vec3 now, Vec3 modelled) {
  return length(modelled) > 0 ? std::clamp(length(now) / length(modelled), kLeastKnotScale, kMostKnotScale) : 1;
}

}  // namespace

// Ribs that fan out from one point have no width there, so the width is taken from the stations on either side too.
Sheet::Tangents Sheet::tangents_at(int knot, std::span<const Transform> frames) const {
  const int rib = knot / kStations, station = knot % kStations;
  const auto place = [&](int r, int s) {
    return frames[knot_at(std::clamp(r, 0, rib_count() - 1), std::clamp(s, 0, kStations - 1))].translation;
  };
  const auto width = [&](int s) { return place(rib + 1, s) - place(rib - 1, s); };
  return {width(station) + (width(station - 1) + width(station + 1)) / 2.F,
          place(rib, station + 1) - place(rib, station - 1)};
}

void Sheet::measure() {
  std::vector<Transform> frames;
  frames.reserve(knots.size());
  for (const Knot& knot : knots) frames.push_back({knot.ridden.modelled()});
  for (int k = 0; k < count(knots); ++k) {
    Knot& knot = knots[k];
    const Tangents tangents = tangents_at(k, frames);
    knot.carrier = knot.ridden.weights()[0].joint;
    knot.across = tangents.across;
    knot.along = tangents.along;
    knot.modelled = {frames[k].translation, axes_of(knot.across, knot.along)};
  }
  shaped.assign(kFoldSteps + 1, std::vector(knots.size(), Vec3(0)));
  relaxed = shaped;
}

// The first step's offsets suit the spread wing, so a wing that is still as it was stored does without them.
Vec3 Sheet::look_up(const FoldTable& table, int knot, const Motions& motions, const SheetDials& dials) const {
  const float steps = dials.fold * kFoldSteps;
  const int step = std::clamp(static_cast<int>(steps), 0, kFoldSteps - 1);
  const Vec3 offset = mix(table[step][knot], table[step + 1][knot], steps - static_cast<float>(step)) -
                      table[0][knot] * ((1 - dials.unfurl) * (1 - dials.fold));
  return transform_vector(motions[knots[knot].carrier], offset) * dials.tension;
}

void Sheet::orient(const Motions& motions, std::span<Transform> frames) const {
  for (int k = 0; k < count(knots); ++k) {
    const Knot& knot = knots[k];
    const auto [across, along] = tangents_at(k, frames);
    const Quat axes = axes_of(across + knot.spars.turned(knot.across, motions) * kSteadying,
                              along + knot.spars.turned(knot.along, motions) * kSteadying);
    const float width = ratio_of(flattened(across, axes * kZ), flattened(knot.across, knot.modelled.rotation * kZ));
    frames[k].rotation = axes;
    frames[k].scale = {width, mix(kGatheredThickness, 1.F, std::min(width, 1.F)), ratio_of(along, knot.along)};
  }
}

void Sheet::pose(const Motions& motions, const SheetDials& dials, std::vector<Transform>& frames) const {
  frames.resize(knots.size());
  for (int k = 0; k < count(knots); ++k) {
    const Knot& knot = knots[k];
    const Vec3 ridden = knot.ridden.at(motions), taut = knot.taut.empty() ? ridden : knot.taut.at(motions);
    frames[k].translation = mix(ridden, taut, dials.tension) + look_up(shaped, k, motions, dials);
  }
  orient(motions, frames);
  const float open = 1 - dials.fold;
  for (int k = 0; k < count(knots); ++k) {
    const Knot& knot = knots[k];
    const float gathered = smoothstep(0.F, 1.F, 1 - frames[k].scale.x) * dials.tension;
    const float rise = knot.pleat * gathered + dot(knot.lifts, dials.lifts) * open;
    frames[k].translation += frames[k].rotation * Vec3(-knot.swing * dials.spread * open, rise, 0);
  }
  orient(motions, frames);
  for (int k = 0; k < count(knots); ++k) frames[k].translation += look_up(relaxed, k, motions, dials);
}

Mat4 Sheet::motion_of(int knot, const Transform& frame) const {
  const Transform& from = knots[knot].modelled;
  const Quat back = conjugate(from.rotation);
  return to_matrix(frame) * to_matrix({back * -from.translation, back});
}

TriangleMesh Sheet::modelled_lattice() const {
  TriangleMesh lattice;
  for (const Knot& knot : knots) lattice.positions.push_back(knot.modelled.translation);
  for (int rib = 0; rib + 1 < rib_count(); ++rib) {
    for (int station = 0; station + 1 < kStations; ++station) {
      const int a = knot_at(rib, station), b = a + 1, c = b + kStations, d = a + kStations;
      const auto gap = [&](int from, int to) { return distance(lattice.positions[from], lattice.positions[to]); };
      append(lattice.triangles, gap(a, c) <= gap(b, d) ? std::array<Triangle, 2>{{{a, b, c}, {a, c, d}}}
                                                       : std::array<Triangle, 2>{{{a, b, d}, {b, c, d}}});
    }
  }
  std::erase_if(lattice.triangles, [&](const Triangle& triangle) {
    const float side = length_squared(lattice.positions[triangle[0]] - lattice.positions[triangle[1]]);
    return length(area_normal(lattice.positions, triangle)) <= 1e-4F * side;
  });
  return lattice;
}

}  // namespace pinion::kept
