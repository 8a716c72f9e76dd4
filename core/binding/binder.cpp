#include "core/binding/binder.h"

#include <numeric>

#include "core/binding/far_joints.h"
#include "core/binding/props.h"
#include "core/binding/scenery.h"
#include "core/binding/separate_pieces.h"
#include "core/progress.h"

namespace pinion {
namespace {

constexpr int kMostSolvedPoints = 15'000;

Weights bind_creature(const TriangleMesh& welded, std::vector<Bone> given, std::span<const int> parents,
                      const BindOptions& options) {
  const SkinVolume volume(welded);
  const JointTree tree(given, parents);
  std::vector<SeatedBone> bones = seat_bones(volume, std::move(given));
  std::vector<int> carriers = take_prop_bones(volume, bones);
  report_progress(0.2F);

  const SurfaceGraph fine = graph_of(welded);
  std::optional<CoarseGraph> coarse;
  if (count(fine.positions) > kMostSolvedPoints) coarse.emplace(fine, volume.neighbours, kMostSolvedPoints);
  ClaimedSurface surface{coarse ? coarse->graph : fine,
                         coarse ? coarse->patch_of : std::vector<int>(fine.areas.size())};
  if (!coarse) std::iota(surface.point_of.begin(), surface.point_of.end(), 0);
  report_progress(0.4F);

  claim_bones(volume, tree, bones, options.smoothness, surface);
  drop_stray_claims(tree, volume.size, seat_covers(volume, surface), surface);
  find_held_props(volume, tree, surface, carriers);
  favour_majorities(surface);
  loosen_hanging_cloth(tree, volume.size, surface);
  tie_pieces(volume, surface);
  report_progress(0.7F);

  Weights weights = diffuse(surface.graph, surface.claims, count(parents));
  if (coarse) weights = coarse->refine(weights, fine.positions);
  stiffen_pieces(volume, surface, fine.areas, options.rigid_below * volume.size, weights);
  for (int v = 0; v < count(weights); ++v) {
    if (const int carrier = carriers[volume.pieces[v]]; carrier >= 0) weights[v] = {{{carrier, 1}}};
  }
  return weights;
}

// Renumbers `welded.vertex`, with -1 for the vertices that went.
void leave_out(const std::vector<bool>& gone, Welded& welded) {
  if (!contains(gone, true)) return;
  TriangleMesh kept;
  std::vector<int> numbers(gone.size(), -1);
  for (int v = 0; v < count(gone); ++v) {
    if (gone[v]) continue;
    numbers[v] = count(kept.positions);
    kept.positions.push_back(welded.mesh.positions[v]);
  }
  for (const auto& [a, b, c] : welded.mesh.triangles) {
    if (!gone[a]) kept.triangles.push_back({numbers[a], numbers[b], numbers[c]});
  }
  welded.mesh = std::move(kept);
  for (int& vertex : welded.vertex) vertex = numbers[vertex];
}

}  // namespace

Weights bind_to_bones(const TriangleMesh& mesh, std::vector<Bone> bones, std::span<const int> parents,
                      const BindOptions& options) {
  Welded welded = weld(mesh.positions, mesh.triangles);
  leave_out(find_scenery(welded.mesh, bones), welded);
  const Weights weights = bind_creature(welded.mesh, std::move(bones), parents, options);
  Weights result(mesh.positions.size(), {{{options.still_joint, 1}}});
  for (int v = 0; v < count(result); ++v) {
    if (welded.vertex[v] >= 0) result[v] = weights[welded.vertex[v]];
  }
  return result;
}

}  // namespace pinion
