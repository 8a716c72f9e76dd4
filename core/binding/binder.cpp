#include "core/binding/binder.h"

#include <map>

#include "core/binding/surface_graph.h"
#include "core/mesh/surface_query.h"
#include "core/parallel.h"
#include "core/progress.h"
#include "core/shape/solid.h"

namespace pinion {
namespace {

constexpr int kVoxels = 1'000'000;
constexpr int kMostSolvedPoints = 15'000;
constexpr int kBonesTried = 8;
// These were tuned against artists' weights; docs/performance.md has the figures.
constexpr float kAirCost = 2;        // of a way through the air, on top of its length
constexpr float kGirthPower = 0.5F;  // how much a thick bone is favoured
constexpr float kFacingShare = 0.75F;
constexpr float kOvershootCost = 2;   // of the way past a bone's end
constexpr float kTrimmedEnd = 0.12F;  // of a bone, so that neighbours never tie at their joint
constexpr float kSideBoneShare = 0.3F;
constexpr float kSharpness = 10;  // of the contest between bones
constexpr float kFirmness = 3.3F;
constexpr float kTieStrength = 0.1F;
constexpr float kTieReach = 0.004F;  // of the model's size
constexpr float kRigidShare = 0.85F;

// The mesh, and which points lie in the open air around it.
class Body {
 public:
  explicit Body(const TriangleMesh& mesh)
      : surface(mesh), solid(mesh, kVoxels), size(bounds_of(mesh.positions).diagonal()) {}

  // Voxels cannot see a narrow gap, so beside the surface rays decide.
  bool in_air(Vec3 place) const {
    if (solid.fill_at(place) != Solid::Fill::surface) return solid.fill_at(place) == Solid::Fill::outside;
    int escapes = 0;
    for (const glm::ivec3 direction : neighbour_directions()) {
      const int axes = std::abs(direction.x) + std::abs(direction.y) + std::abs(direction.z);
      if (axes != 2 && !surface.cast({place, normalize(Vec3(direction))}) && ++escapes == 3) return true;
    }
    return false;
  }

  // How much of the way from a point of the surface to `goal` is through the air.
  float air_between(Vec3 start, Vec3 goal) const {
    const float total = distance(start, goal), nudge = 1e-4F * size;
    const Ray ray{start, unit_or(goal - start, kY)};
    float air = 0, from = 0;
    for (int crossing = 0; crossing < 12 && from + nudge < total; ++crossing) {
      const std::optional<SurfaceHit> hit = surface.cast(ray, from + nudge, total);
      const float to = hit ? hit->distance : total;
      if (in_air(ray.at((from + to) / 2))) air += to - from;
      from = to;
    }
    return air;
  }

  SurfaceQuery surface;
  Solid solid;
  float size;
};

// Right up to their sign, even where faces are flipped.
std::vector<Vec3> unoriented_normals(const TriangleMesh& mesh) {
  std::vector<Mat3> spreads(mesh.positions.size(), Mat3(0));
  for (const Triangle& triangle : mesh.triangles) {
    const Vec3 normal = area_normal(mesh.positions, triangle);
    for (const int v : triangle) spreads[v] += outerProduct(normal, unit_or(normal, Vec3(0)));
  }
  std::vector<Vec3> normals;
  normals.reserve(spreads.size());
  for (const Mat3& spread : spreads) {
    const Vec3 start = unit_or(spread[best_index(3, [&](int axis) { return spread[axis][axis]; })], kY);
    normals.push_back(unit_or(spread * unit_or(spread * start, kY), kY));
  }
  return normals;
}

void close_open_ends(const Body& body, std::vector<Bone>& bones) {
  for (Bone& bone : bones) {
    if (!bone.open_ended) continue;
    const float longest = distance(bone.start, bone.end), step = body.solid.cell_size() / 2;
    const Ray ray{bone.start, unit_or(bone.end - bone.start, kY)};
    float reach = 0;
    while (reach < longest && body.solid.fill_at(ray.at(reach + step)) != Solid::Fill::outside) reach += step;
    bone.end = ray.at(0.8F * reach);
  }
}

void drop_outside_bones(const Body& body, std::vector<Bone>& bones) {
  const auto far_out = [&](Vec3 place, float margin) {
    return body.in_air(place) && !body.surface.nearest(place, margin * body.size);
  };
  std::vector<Bone> kept = bones;
  std::erase_if(kept, [&](const Bone& bone) {
    if (bone.is_top) return far_out(bone.start, 0.002F);
    return far_out(bone.start, 0.03F) && far_out(bone.end, 0.03F) && far_out((bone.start + bone.end) / 2.F, 0.03F);
  });
  if (!kept.empty()) bones = std::move(kept);
}

// A thick trunk's bone reaches farther than a thin leg's: without this, legs would claim the belly between them.
std::vector<float> handicaps(const Body& body, std::span<const Bone> bones) {
  constexpr int kRays = 24;
  std::vector<float> result;
  for (const Bone& bone : bones) {
    const Quat frame = look_along(bone.end - bone.start, kY);
    std::array<float, kRays> widths{};
    for (int i = 0; i < kRays; ++i) {
      const float share = (static_cast<float>(i) + 0.5F) / kRays;
      const Vec3 across = frame * angleAxis(5 * kPi * share, kZ) * kX;
      const Vec3 start = mix(bone.start, bone.end, 0.2F + 0.6F * share);
      const std::optional<SurfaceHit> one = body.surface.cast({start, across}),
                                      other = body.surface.cast({start, -across});
      // A ray that leaves by a hole goes as far as its partner.
      if (one || other) widths[i] = (one ? one : other)->distance + (other ? other : one)->distance;
    }
    std::ranges::sort(widths);
    result.push_back(std::pow(std::max(widths[kRays / 3] / body.size, 0.01F), -kGirthPower));
  }
  return result;
}

// A joint with several children mostly moves what lies along the way to the one straight ahead; the bones to the
// others, such as from the hips to each thigh, stop short.
void shorten_side_bones(std::vector<Bone>& bones) {
  std::map<int, std::pair<Vec3, int>> sums;
  for (const Bone& bone : bones) sums[bone.joint].first += bone.end - bone.start, ++sums[bone.joint].second;
  for (Bone& bone : bones) {
    const auto& [sum, children] = sums[bone.joint];
    if (children > 1 && std::abs(dot(unit_or(sum, kY), unit_or(bone.end - bone.start, kY))) < 0.6F)
      bone.end = mix(bone.start, bone.end, kSideBoneShare);
  }
}

Claim claim_at(Vec3 place, Vec3 normal, const Body& body, std::span<const Bone> bones, std::span<const float> handicap,
               float smoothness) {
  struct Candidate {
    float cost;
    float least_cost;
    float gap;
    Vec3 goal;
    int joint;
  };
  thread_local std::vector<Candidate> candidates;
  thread_local WeightSum sum;
  candidates.clear();
  for (const Bone& bone : bones) {
    const Vec3 goal =
        nearest_on_segment(place, mix(bone.start, bone.end, kTrimmedEnd), mix(bone.end, bone.start, kTrimmedEnd));
    const float gap = std::max(distance(place, goal), 1e-4F * body.size);
    // A bone straight beneath the skin counts for more than one that lies off to the side.
    const float facing = std::abs(dot(normal, goal - place)) / gap;
    // Past its end a bone soon gives way to the next, however much thicker it is.
    const float beyond = std::max(dot(place - goal, unit_or(bone.end - bone.start, Vec3(0))), 0.F) *
                         (bone.open_ended ? 0 : kOvershootCost);

    candidates.push_back({kInfinity,
                          std::hypot(gap, beyond) * handicap[count(candidates)] / mix(1.F, facing, kFacingShare), gap,
                          goal, bone.joint});
  }
  const int tried = std::min(count(candidates), 3 * kBonesTried);
  std::ranges::partial_sort(candidates, candidates.begin() + tried, {}, &Candidate::least_cost);
  candidates.resize(tried);
  float best = kInfinity, squared_reach = 0;
  for (Candidate& each : candidates) {
    if (each.least_cost > 1.3F * best) break;
    const float air = body.air_between(place, each.goal);
    // Even a thin gap means another limb.
    const float detour = 1 + kAirCost * (air / each.gap + std::min(10 * air / each.gap, 0.25F));
    each.cost = each.least_cost * detour;
    if (each.cost < best) best = each.cost, squared_reach = square(each.gap) * detour;
  }
  for (int i = 0; i < tried; ++i) {
    // Of one joint's several bones only the best counts.
    const auto outdoes = [&](const Candidate& other) {
      return other.joint == candidates[i].joint &&
             std::pair(other.cost, &other) <
                 std::pair(candidates[i].cost, static_cast<const Candidate*>(&candidates[i]));
    };
    if (std::ranges::none_of(candidates, outdoes))
      sum.add(candidates[i].joint, std::pow(best / candidates[i].cost, kSharpness));
  }
  return {sum.take(), kFirmness / (square(smoothness) * squared_reach)};
}

// On a separate piece, such as an armour plate, the joints that claim most of it gain on the rest.
void favour_majorities(const SurfaceGraph& graph, std::span<const int> piece_of, std::vector<Claim>& claims) {
  const int piece_count = label_count(piece_of);
  std::vector<WeightSum> votes(piece_count);
  for (int v = 0; v < count(claims); ++v) votes[piece_of[v]].add(claims[v].weights, graph.areas[v] + 1e-20F);
  Weights shares(piece_count);
  std::ranges::transform(votes, shares.begin(), [](WeightSum& vote) { return vote.take(); });
  for (int v = 0; v < count(claims); ++v) {
    const VertexWeights& piece = shares[piece_of[v]];
    if (piece.back().weight > 0.01F) continue;  // a whole body, not a segment
    claims[v].firmness *= square(std::max(weight_of(piece, claims[v].weights[0].joint), 0.01F) / piece[0].weight);
  }
}

// Pieces that touch or overlap, such as clothes and feather cards, are tied to the larger piece beneath them.
void tie_pieces(const TriangleMesh& mesh, std::span<const int> pieces, std::span<const int> point_of,
                std::span<const int> piece_of, std::span<const Claim> claims, float size, SurfaceGraph& graph) {
  const int piece_count = label_count(pieces);
  if (piece_count < 2) return;
  std::vector<float> areas(piece_count, 0);
  for (const Triangle& triangle : mesh.triangles)
    areas[pieces[triangle[0]]] += length(area_normal(mesh.positions, triangle));

  const SurfaceQuery query(mesh);
  for (int point = 0; point < count(piece_of); ++point) {
    const int own = piece_of[point];
    const auto larger = [&](int triangle) { return areas[pieces[mesh.triangles[triangle][0]]] > 1.01F * areas[own]; };
    const std::optional<SurfaceHit> hit = query.nearest(graph.positions[point], kTieReach * size, larger);
    for (int k = 0; k < 3 && hit; ++k) {
      const int other = point_of[mesh.triangles[hit->point.triangle][k]];
      float shared = 0;  // a hand that rests on a thigh claims nothing that the thigh does
      for (const auto& [joint, weight] : used(claims[point].weights))
        shared += std::min(weight, weight_of(claims[other].weights, joint));
      if (other != point)
        graph.links.push_back({point, other, kTieStrength * hit->point.barycentric[k] * std::min(1.F, 20 * shared)});
    }
  }
}

// Eyes, teeth and shell segments: a small piece, or one that is nearly all one joint's, gets the same weights
// throughout.
void stiffen_pieces(const SurfaceGraph& fine, std::span<const int> pieces, std::span<const int> point_of,
                    std::span<const Claim> claims, float largest_rigid, Weights& weights) {
  const int piece_count = label_count(pieces);
  std::vector<WeightSum> means(piece_count), claimed(piece_count);
  std::vector<Box> boxes(piece_count);
  for (int v = 0; v < count(weights); ++v) {
    means[pieces[v]].add(weights[v], fine.areas[v] + 1e-20F);
    claimed[pieces[v]].add(claims[point_of[v]].weights, fine.areas[v] + 1e-20F);
    boxes[pieces[v]].add(fine.positions[v]);
  }
  Weights rigid(piece_count);
  for (int piece = 0; piece < piece_count && piece_count > 1; ++piece) {
    const Influence owner = claimed[piece].take()[0];
    if (owner.weight > kRigidShare && boxes[piece].diagonal() < 10 * largest_rigid)
      rigid[piece] = {{{owner.joint, 1}}};
    else if (boxes[piece].diagonal() < largest_rigid)
      rigid[piece] = means[piece].take();
  }
  for (int v = 0; v < count(weights); ++v) {
    if (rigid[pieces[v]][0].weight > 0) weights[v] = rigid[pieces[v]];
  }
}

}  // namespace

Weights bind_to_bones(const TriangleMesh& mesh, std::vector<Bone> bones, const BindOptions& options) {
  const Welded welded = weld(mesh.positions, mesh.triangles);
  const Body body(welded.mesh);
  close_open_ends(body, bones);
  drop_outside_bones(body, bones);
  shorten_side_bones(bones);
  const std::vector<float> handicap = handicaps(body, bones);
  report_progress(0.2F);

  const SurfaceGraph fine = graph_of(welded.mesh);
  const Adjacency neighbours(count(fine.positions), welded.mesh.triangles);
  std::optional<CoarseGraph> coarse;
  if (count(fine.positions) > kMostSolvedPoints) coarse.emplace(fine, neighbours, kMostSolvedPoints);
  SurfaceGraph graph = coarse ? coarse->graph : fine;
  std::vector<int> point_of = coarse ? coarse->patch_of : std::vector<int>(fine.positions.size());
  for (int v = 0; v < count(point_of) && !coarse; ++v) point_of[v] = v;
  report_progress(0.4F);

  const std::vector<int> pieces = neighbours.component_labels();
  const std::vector<Vec3> fine_normals = unoriented_normals(welded.mesh);
  std::vector<int> piece_of(graph.positions.size());
  std::vector<Vec3> normals(graph.positions.size());
  for (int v = 0; v < count(point_of); ++v) {
    piece_of[point_of[v]] = pieces[v];
    if (fine.positions[v] == graph.positions[point_of[v]]) normals[point_of[v]] = fine_normals[v];
  }
  std::vector<Claim> claims(graph.positions.size());
  parallel_each(count(claims), 64, [&](int v) {
    claims[v] = claim_at(graph.positions[v], normals[v], body, bones, handicap, options.smoothness);
  });
  favour_majorities(graph, piece_of, claims);
  tie_pieces(welded.mesh, pieces, point_of, piece_of, claims, body.size, graph);
  report_progress(0.7F);

  Weights weights = diffuse(graph, claims, std::ranges::max(bones, {}, &Bone::joint).joint + 1);
  if (coarse) weights = coarse->refine(weights, fine.positions);
  stiffen_pieces(fine, pieces, point_of, claims, options.rigid_below * body.size, weights);
  Weights result(mesh.positions.size());
  for (int v = 0; v < count(result); ++v) result[v] = weights[welded.vertex[v]];
  return result;
}

}  // namespace pinion
