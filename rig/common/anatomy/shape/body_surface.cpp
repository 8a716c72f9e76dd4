#include "rig/common/anatomy/shape/body_surface.h"

#include "core/parallel.h"

namespace pinion::fitting {
namespace {

constexpr int kBodyPatches = 6000;        // 17 mm apart on a man, which tells his fingers apart
constexpr float kLeastProminence = 1.5F;  // spacings: above the noise of distances along the patches
constexpr int kMostTips = 56;             // beyond these come only feathers and spikes
constexpr int kMostLowTips = 8;           // stubby feet are kept as well, however many spikes outrank them
constexpr float kLowTipHeight = 0.05F;    // of the model's height
constexpr float kMostHidden = 0.4F;       // of a tip's prominence
constexpr float kSameTipWithin = 3;       // spacings

// A hand may end inside the hip that it rests on, but the back of a throat is hidden for all of its depth.
bool is_mostly_hidden(const BodySurface& body, const PatchField& remoteness, const Peak& peak) {
  int patch = peak.patch;
  while (body.graph.patches[patch].hidden) {
    const std::span<const int> around = body.geodesics.neighbours(patch);
    const int lowest = around.empty() ? patch : std::ranges::min(around, {}, [&](int p) { return remoteness[p]; });
    if (remoteness[lowest] >= remoteness[patch]) return true;
    patch = lowest;
  }
  return remoteness[peak.patch] - remoteness[patch] > kMostHidden * peak.prominence;
}

std::vector<Peak> visible_tips(const BodySurface& body, const PatchField& remoteness) {
  const Box box = bounds_of(body.source.mesh.positions);
  std::vector<Peak> tips;
  for (const Peak& peak : body.geodesics.peaks(remoteness, kLeastProminence * body.graph.spacing)) {
    if (is_mostly_hidden(body, remoteness, peak)) continue;
    const bool is_low = body.position(peak.patch).y < box.low.y + kLowTipHeight * box.extent().y;
    if (count(tips) < kMostTips + (is_low ? kMostLowTips : 0)) tips.push_back(peak);
  }
  return tips;
}

}  // namespace

BodySurface::BodySurface(PiecedSurface surface, std::span<const LimbMark> marks, Vec3 up)
    : source(std::move(surface)),
      query(source.mesh),
      graph(make_patches(source, query, kBodyPatches, up)),
      geodesics(graph),
      size(std::sqrt(graph.area)),
      symmetries(find_symmetries(query)) {
  const PatchField remoteness = geodesics.remoteness();
  middle = best_index(patch_count(), [&](int p) { return -remoteness[p]; });
  std::vector<Peak> tips = visible_tips(*this, remoteness);
  const auto add_tip = [&](Vec3 place, float prominence) {
    const int patch = nearest_patch(place);
    const auto is_same = [&](const Peak& tip) {
      return distance(position(tip.patch), position(patch)) < kSameTipWithin * graph.spacing;
    };
    if (std::ranges::none_of(tips, is_same)) tips.push_back({patch, prominence});
  };
  for (const LimbMark& mark : marks) add_tip(mark.place, kSameTipWithin * graph.spacing);
  // On a blunt limb, chance decides which corner is the tip. A symmetric body gets the same corner on both sides.
  if (!symmetries.empty() && symmetries.front().error < kSymmetricBelow) {
    for (const Peak& tip : std::vector(tips))
      add_tip(symmetries.front().plane.mirror(position(tip.patch)), tip.prominence);
  }
  std::ranges::stable_sort(tips, std::greater(), &Peak::prominence);
  protrusions.resize(tips.size());
  parallel_each(count(tips), 1, [&](int t) { protrusions[t] = trace_protrusion(graph, geodesics, tips[t]); });
}

int BodySurface::nearest_patch(Vec3 place) const {
  return best_index(patch_count(), [&](int p) { return -length_squared(position(p) - place); });
}

}  // namespace pinion::fitting
