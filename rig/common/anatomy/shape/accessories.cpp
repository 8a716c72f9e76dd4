#include "rig/common/anatomy/shape/accessories.h"

namespace pinion::fitting {
namespace {

constexpr int kGarmentPatches = 2000;
constexpr float kLeastGarmentArea = 0.02F;    // of the whole
constexpr float kThickestCloth = 0.02F;       // sizes: 27 mm on a man
constexpr float kLeastClothShare = 0.6F;      // of a garment's area
constexpr float kLeastDrapedShare = 0.15F;    // of a garment's area, which faces the body
constexpr float kLeastCoveringShare = 0.55F;  // of a garment's area, with the body straight under it
constexpr float kShortestHem = 1.8F;          // of the root of its area: a head's opening for the neck is about 1
constexpr float kShortestProp = 0.12F;        // sizes, from the grip
constexpr float kLargestProp = 0.35F;         // of the whole area
constexpr float kLeastPropOffset = 0.12F;     // sizes: how far to one side it is held

// The length of a piece's open edges.
float hem_length(const PiecedSurface& surface, int piece) {
  std::vector<std::pair<int, int>> edges;
  for (const Triangle& triangle : surface.mesh.triangles) {
    for (int k = 0; k < 3 && surface.piece_of[triangle[0]] == piece; ++k)
      edges.emplace_back(std::minmax(triangle[k], triangle[(k + 1) % 3]));
  }
  std::ranges::sort(edges);
  float sum = 0;
  for (int e = 0; e < count(edges); ++e) {
    const bool is_shared = (e > 0 && edges[e - 1] == edges[e]) || (e + 1 < count(edges) && edges[e + 1] == edges[e]);
    if (!is_shared) sum += distance(surface.mesh.positions[edges[e].first], surface.mesh.positions[edges[e].second]);
  }
  return sum;
}

// The pieces on one side of a join, in order.
std::vector<int> beyond_join(const PatchGraph& graph, int pieces, const PieceJoin& cut, int side) {
  Groups groups(pieces);
  for (const PieceJoin& join : graph.joins) {
    if (&join != &cut) groups.join(join.pieces[0], join.pieces[1]);
  }
  std::vector<int> beyond;
  for (int p = 0; p < pieces; ++p) {
    if (groups.leader(p) == groups.leader(cut.pieces[side])) beyond.push_back(p);
  }
  return beyond;
}

}  // namespace

std::vector<bool> find_garments(const PiecedSurface& surface) {
  std::vector<bool> garments(surface.pieces.size(), false);
  if (count(surface.pieces) < 2) return garments;
  const PatchGraph graph = make_patches(surface, SurfaceQuery(surface.mesh), kGarmentPatches);
  std::vector<float> thin(garments.size(), 0);
  std::vector<float> draped(garments.size(), 0);
  std::vector<float> covering(garments.size(), 0);
  for (const Patch& patch : graph.patches) {
    covering[patch.piece] += patch.covers_a_piece ? patch.area : 0;
    if (patch.thickness > kThickestCloth * std::sqrt(graph.area)) continue;
    thin[patch.piece] += patch.area;
    draped[patch.piece] += patch.faces_a_piece ? patch.area : 0;
  }
  const int fleshiest =
      best_index(count(garments), [&](int p) { return surface.pieces[p].area - std::max(thin[p], covering[p]); });
  for (int p = 0; p < count(garments); ++p) {
    const float area = surface.pieces[p].area;
    const bool is_draped = thin[p] > kLeastClothShare * area && draped[p] > kLeastDrapedShare * area;
    const bool is_worn = is_draped || (covering[p] > kLeastCoveringShare * area &&
                                       hem_length(surface, p) > kShortestHem * std::sqrt(area));
    garments[p] =
        is_worn && p != fleshiest && area > kLeastGarmentArea * graph.area && !has_twin_piece(surface.pieces, p);
  }
  return garments;
}

std::vector<Prop> find_props(const BodySurface& body, Vec3 left) {
  const std::vector<SurfacePiece>& pieces = body.source.pieces;
  const Vec3 middle = std::ranges::max(pieces, {}, &SurfacePiece::area).centre;
  std::vector<Prop> props;
  for (const PieceJoin& join : body.graph.joins) {
    if (std::abs(dot(join.place - middle, left)) < kLeastPropOffset * body.size) continue;
    for (const int side : {0, 1}) {
      if (has_twin_piece(pieces, join.pieces[side])) continue;
      Prop prop{beyond_join(body.graph, count(pieces), join, side), join.place, join.place};
      float area = 0;
      for (const Patch& patch : body.graph.patches) {
        if (!std::ranges::binary_search(prop.pieces, patch.piece)) continue;
        area += patch.area;
        if (distance(patch.position, prop.grip) > distance(prop.end, prop.grip)) prop.end = patch.position;
      }
      if (area < kLargestProp * body.graph.area && distance(prop.grip, prop.end) > kShortestProp * body.size)
        props.push_back(std::move(prop));
    }
  }
  // A blade is part of the sword whose hilt is held.
  const std::vector<Prop> all = props;
  std::erase_if(props, [&](const Prop& prop) {
    return std::ranges::any_of(all, [&](const Prop& other) {
      return other.pieces.size() > prop.pieces.size() && std::ranges::includes(other.pieces, prop.pieces);
    });
  });
  return props;
}

Part prop_part(const Prop& prop, int number, std::span<const Part> parts) {
  const std::string name = fmt::format("prop_{}", number);
  Part part{.id = name, .kind = PartKind::prop, .labels = {name, name + "_tip"}, .guides = {prop.grip, prop.end}};
  float nearest = kInfinity;
  for (const Part& holder : parts) {
    for (int g = 0; g + 1 < count(holder.guides) && holder.kind != PartKind::prop; ++g) {
      const float gap = distance(prop.grip, nearest_on_segment(prop.grip, holder.guides[g], holder.guides[g + 1]));
      if (gap >= nearest) continue;
      nearest = gap;
      // What a finger touches, the hand holds.
      part.parent = holder.kind == PartKind::digit ? holder.parent : holder.id;
      part.attach = holder.kind == PartKind::digit ? holder.attach : g;
    }
  }
  return part;
}

}  // namespace pinion::fitting
