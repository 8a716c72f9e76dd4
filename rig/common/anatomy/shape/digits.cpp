#include "rig/common/anatomy/shape/digits.h"

namespace pinion::fitting {
namespace {

constexpr int kHandPatches = 900;
constexpr float kLeastDigit = 0.12F;     // of the hand's length, in prominence
constexpr float kLongestDigit = 0.62F;   // of the way from the wrist to its tip
constexpr float kShortestDigit = 0.42F;  // a finger starts inside the palm, before the web
constexpr float kCuff = 0.3F;            // of the hand's length: this much of the forearm is kept

}  // namespace

std::vector<std::vector<Vec3>> find_digits(const BodySurface& body, const Limb& limb, Vec3 wrist) {
  const float reach = distance(wrist, limb.tip);
  const auto is_on_hand = [&](int vertex) {
    const float from_tip = limb.protrusion->distances[body.graph.patch_of[vertex]];
    return from_tip <= std::min(limb.length, 2.2F * reach) &&
           distance(body.source.mesh.positions[vertex], mix(wrist, limb.tip, 0.4F)) < (0.7F + kCuff) * reach;
  };
  TriangleMesh mesh = body.source.mesh;
  std::erase_if(mesh.triangles, [&](const Triangle& triangle) { return std::ranges::none_of(triangle, is_on_hand); });
  const PiecedSurface hand = find_pieces(mesh);
  if (std::ranges::none_of(hand.pieces, [](const SurfacePiece& piece) { return piece.area > 0; })) return {};
  const PatchGraph graph = make_patches(hand, SurfaceQuery(hand.mesh), kHandPatches);
  const Geodesics geodesics(graph);
  // Distances are from the whole ring of the wrist.
  const auto from_wrist = [&](int p) { return distance(graph.patches[p].position, wrist); };
  const float nearest = from_wrist(best_index(count(graph.patches), [&](int p) { return -from_wrist(p); }));
  std::vector<int> ring;
  for (int p = 0; p < count(graph.patches); ++p) {
    const bool is_behind =
        dot(graph.patches[p].position - wrist, limb.tip - wrist) < 0 && from_wrist(p) < kCuff * reach;
    if (from_wrist(p) < 1.5F * nearest + graph.spacing || is_behind) ring.push_back(p);
  }
  const PatchField lengths = geodesics.distances(ring);
  std::vector<std::vector<Vec3>> digits;
  for (const Peak& peak : geodesics.peaks(lengths, kLeastDigit * reach)) {
    const Vec3 tip = graph.patches[peak.patch].position;
    if (dot(tip - wrist, limb.tip - wrist) < 0.15F * square(reach) || graph.patches[peak.patch].hidden) continue;
    const Protrusion finger = trace_protrusion(graph, geodesics, peak);
    const float whole = distance(tip, wrist);
    const float free = finger.exit(kLeastDigit * reach, kLongestDigit * whole);
    std::vector<Vec3> line = centre_line({.protrusion = &finger, .tip = tip}, static_cast<int>(free / finger.step) - 1);
    const Vec3 inward = normalize(unit_or(line.front() - tip, kY) + unit_or(wrist - line.front(), kY) + 1e-6F * kX);
    line.insert(line.begin(), line.front() + inward * std::max(kShortestDigit * whole - free, 2 * finger.step));
    digits.push_back(std::move(line));
  }
  return digits;
}

}  // namespace pinion::fitting
