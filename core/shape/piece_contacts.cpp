#include "core/shape/piece_contacts.h"

#include <map>
#include <set>

#include "core/mesh/topology.h"
#include "core/parallel.h"
#include "core/shape/geodesics.h"

namespace pinion {
namespace {

constexpr float kWidestContact = 0.5F;  // spacings
constexpr float kFirmContact = 0.08F;   // spacings: a gap that counts half as much as none
constexpr float kContactSlack = 0.2F;   // spacings: gaps this much wider than a contact's least are linked too
constexpr float kContactBreak = 3;      // spacings: touches farther apart belong to different contacts
constexpr float kBridgeSlack = 0.6F;    // spacings: the same as `kContactSlack`, between patches that do not touch
constexpr float kSheetFlesh = 0.5F;     // spacings: what a sheet counts as being thick
constexpr float kHiddenFirmness = 0.1F;
constexpr float kTwinFirmness = 0.05F;
constexpr float kLikeFirmness = 0.2F;  // of a piece's firmest contact: the least for a second root
constexpr float kFlankFirmness = 0.05F;
constexpr float kUpperEndOdds = 2.5F;      // limbs mostly hang: for an end straight above the piece's middle
constexpr float kLongPiece = 3;            // length squared over area: a tube ten times as long as it is thick
constexpr float kLargestLimbPiece = 0.3F;  // of the whole area
constexpr int kMostProbes = 30'000;        // several to a patch

struct Touch {
  std::array<int, 2> patches;
  float gap;  // in spacings
};

// One connected region where two pieces meet.
struct PieceContact {
  std::vector<Touch> touches;
  float firmness = 0;
  float least_gap = kInfinity;
};

using TouchesByPieces = std::map<std::pair<int, int>, std::vector<Touch>>;

TouchesByPieces find_touches(const PiecedSurface& surface, const SurfaceQuery& query, std::span<const Vec3> points,
                             const PatchGraph& graph) {
  const auto piece_of = [&](int triangle) { return surface.piece_of[surface.mesh.triangles[triangle][0]]; };
  std::vector<std::vector<int>> members(surface.pieces.size());
  for (int p = 0; p < count(graph.patches); ++p) members[graph.patches[p].piece].push_back(p);
  const int stride = 1 + count(points) / kMostProbes;
  std::vector<SurfaceHit> hits(points.size() / stride);
  parallel_each(count(hits), 256, [&](int h) {
    const int own = graph.patches[graph.patch_of[h * stride]].piece;
    hits[h] = query
                  .nearest(points[h * stride], kWidestContact * graph.spacing,
                           [&](int triangle) { return piece_of(triangle) != own; })
                  .value_or(SurfaceHit());
  });
  // For each patch and each piece that it touches, the closest touch.
  std::map<std::pair<int, int>, SurfaceHit> closest;
  for (int h = 0; h < count(hits); ++h) {
    if (hits[h].point.triangle < 0) continue;
    SurfaceHit& kept = closest[{graph.patch_of[h * stride], piece_of(hits[h].point.triangle)}];
    if (hits[h].distance < kept.distance) kept = hits[h];
  }
  TouchesByPieces touches;
  for (const auto& [key, hit] : closest) {
    const std::vector<int>& others = members[key.second];
    const Vec3 place = hit.position;
    const int other = others[best_index(
        count(others), [&](int i) { return -length_squared(graph.patches[others[i]].position - place); })];
    touches[std::minmax(graph.patches[key.first].piece, key.second)].push_back(
        {{key.first, other}, hit.distance / graph.spacing});
  }
  return touches;
}

// For each patch, how likely its piece is to be joined there: a long limb at an end, and rather at one that is buried
// or above.
PatchField end_weights(const PiecedSurface& surface, const PatchGraph& graph, Vec3 up) {
  const Geodesics within(graph);  // no pieces are linked yet
  const auto farthest_of_each = [&](const PatchField& field) {
    std::vector<int> farthest(surface.pieces.size(), -1);
    for (int p = 0; p < count(field); ++p) {
      int& best = farthest[graph.patches[p].piece];
      if (best < 0 || field[p] > field[best]) best = p;
    }
    return farthest;
  };
  const PatchField from_any = within.distances(farthest_of_each(PatchField(graph.patches.size(), 0)));
  const PatchField from_one_end = within.distances(farthest_of_each(from_any));
  const std::vector<int> other_ends = farthest_of_each(from_one_end);
  // The stretch of each piece that shows, as distances from its one end.
  std::vector<Vec2> shown(surface.pieces.size(), {kInfinity, -kInfinity});
  std::vector<Vec2> buried_areas(surface.pieces.size(), Vec2(0));
  for (int p = 0; p < count(graph.patches); ++p) {
    Vec2& range = shown[graph.patches[p].piece];
    const int half = 2 * from_one_end[p] < from_one_end[other_ends[graph.patches[p].piece]] ? 0 : 1;
    if (graph.patches[p].hidden) {
      buried_areas[graph.patches[p].piece][half] += graph.patches[p].area;
    } else {
      range = {std::min(range.x, from_one_end[p]), std::max(range.y, from_one_end[p])};
    }
  }
  PatchField weights(graph.patches.size(), 1);
  for (int p = 0; p < count(graph.patches); ++p) {
    const int piece = graph.patches[p].piece;
    const float length = from_one_end[other_ends[piece]];
    const float area = surface.pieces[piece].area;
    const Vec2 range = shown[piece];
    if (!(range.y > range.x) || area > kLargestLimbPiece * graph.area || square(length) < kLongPiece * area) continue;
    const float place = 2 * saturate((from_one_end[p] - range.x) / (range.y - range.x)) - 1;
    const float buried = buried_areas[piece][place < 0 ? 0 : 1] / square(graph.spacing);
    const float height = dot(graph.patches[p].position - surface.pieces[piece].centre, up) / (length / 2);
    weights[p] = mix(kFlankFirmness, std::sqrt(1 + buried) * std::pow(kUpperEndOdds, height), square(square(place)));
  }
  return weights;
}

// A limb is rooted by its thick end in something thicker still, at a seam that shows. Thin limbs that cross, and roots
// that meet inside the trunk, count for less.
float firmness_of(const Touch& touch, const PatchGraph& graph) {
  const Patch& a = graph.patches[touch.patches[0]];
  const Patch& b = graph.patches[touch.patches[1]];
  const float flesh =
      std::sqrt((a.thickness / graph.spacing + kSheetFlesh) * (b.thickness / graph.spacing + kSheetFlesh));
  return flesh * (a.hidden && b.hidden ? kHiddenFirmness : 1) / (1 + square(square(touch.gap / kFirmContact)));
}

std::vector<PieceContact> contacts_of(std::span<const Touch> touches, const PatchGraph& graph, const PatchField& ends) {
  const auto place = [&](int t) { return graph.patches[touches[t].patches[0]].position; };
  Groups groups(count(touches));
  for (int a = 0; a < count(touches); ++a) {
    for (int b = 0; b < a; ++b) {
      if (length_squared(place(a) - place(b)) < square(kContactBreak * graph.spacing)) groups.join(a, b);
    }
  }
  const std::vector<int> labels = groups.labels();
  std::vector<PieceContact> contacts(label_count(labels));
  for (int t = 0; t < count(touches); ++t) {
    PieceContact& contact = contacts[labels[t]];
    contact.touches.push_back(touches[t]);
    contact.firmness += firmness_of(touches[t], graph) * ends[touches[t].patches[0]] * ends[touches[t].patches[1]];
    contact.least_gap = std::min(contact.least_gap, touches[t].gap);
  }
  return contacts;
}

// Gives the middle of the links.
Vec3 add_links(const PieceContact& contact, float slack, PatchGraph& graph) {
  Box box;
  for (const Touch& touch : contact.touches) {
    if (touch.gap > contact.least_gap + slack) continue;
    graph.links.push_back(touch.patches);
    box.add(graph.patches[touch.patches[0]].position);
  }
  return box.centre();
}

void link_contact(const PieceContact& contact, float slack, Groups& joined, PatchGraph& graph) {
  const Vec3 place = add_links(contact, slack, graph);
  const auto [a, b] = std::ranges::min(contact.touches, {}, &Touch::gap).patches;
  graph.joins.push_back({{graph.patches[a].piece, graph.patches[b].piece}, place});
  joined.join(graph.patches[a].piece, graph.patches[b].piece);
}

// Connected stretches of hidden patches, with the patches that border them. No pieces may be linked yet.
std::vector<int> buried_stretches(const PatchGraph& graph) {
  Groups stretches(count(graph.patches));
  for (const auto& [a, b] : graph.links) {
    if (graph.patches[a].hidden || graph.patches[b].hidden) stretches.join(a, b);
  }
  return stretches.labels();
}

// Whether the lesser of two pieces goes into the other at one contact and comes out at the second, as two arms do that
// were modelled in one piece.
bool passes_through(const PieceContact& first, const PieceContact& second, const PiecedSurface& surface,
                    const PatchGraph& graph, std::span<const int> stretches) {
  const auto ends_of = [&](const Touch& touch) {
    std::array<int, 2> ends = touch.patches;
    std::ranges::sort(ends, {}, [&](int p) { return surface.pieces[graph.patches[p].piece].area; });
    return ends;
  };
  if (second.firmness < kLikeFirmness * first.firmness) return false;
  std::set<int> entered;
  for (const Touch& touch : first.touches) entered.insert(stretches[ends_of(touch)[0]]);
  return std::ranges::any_of(second.touches,
                             [&](const Touch& touch) { return entered.contains(stretches[ends_of(touch)[0]]); });
}

// Bridges the group of `piece` to whatever is nearest.
void bridge(int piece, Groups& joined, PatchGraph& graph) {
  std::vector<int> inside;
  std::vector<int> outside;
  for (int p = 0; p < count(graph.patches); ++p)
    (joined.leader(graph.patches[p].piece) == joined.leader(piece) ? inside : outside).push_back(p);
  PieceContact contact;
  for (const int p : inside) {
    const auto gap = [&](int i) {
      return length_squared(graph.patches[outside[i]].position - graph.patches[p].position);
    };
    const int nearest = best_index(count(outside), [&](int i) { return -gap(i); });
    contact.touches.push_back({{p, outside[nearest]}, std::sqrt(gap(nearest)) / graph.spacing});
    contact.least_gap = std::min(contact.least_gap, contact.touches.back().gap);
  }
  const auto piece_met = [&](const Touch& touch) { return graph.patches[touch.patches[1]].piece; };
  const int met = piece_met(std::ranges::min(contact.touches, {}, &Touch::gap));
  std::erase_if(contact.touches, [&](const Touch& touch) { return piece_met(touch) != met; });
  link_contact(contact, kBridgeSlack, joined, graph);
}

}  // namespace

void join_pieces(const PiecedSurface& surface, const SurfaceQuery& query, std::span<const Vec3> points, Vec3 up,
                 PatchGraph& graph) {
  const PatchField ends = end_weights(surface, graph, up);
  std::vector<PieceContact> contacts;
  for (const auto& [pieces, touches] : find_touches(surface, query, points, graph)) {
    // A left and a right limb may meet inside the trunk, but neither grows on the other.
    const bool are_twins = has_twin_piece(std::array{surface.pieces[pieces.first], surface.pieces[pieces.second]}, 0);
    for (PieceContact& contact : contacts_of(touches, graph, ends)) {
      contact.firmness *= are_twins ? kTwinFirmness : 1;
      contacts.push_back(std::move(contact));
    }
  }
  std::ranges::stable_sort(contacts, std::greater(), &PieceContact::firmness);
  Groups joined(count(surface.pieces));
  const std::vector<int> stretches = buried_stretches(graph);
  std::map<std::pair<int, int>, std::pair<const PieceContact*, int>> firsts;  // by pieces: a contact, and its join
  for (const PieceContact& contact : contacts) {
    const auto [a, b] = contact.touches.front().patches;
    const std::pair<int, int> pieces = std::minmax(graph.patches[a].piece, graph.patches[b].piece);
    if (joined.leader(pieces.first) != joined.leader(pieces.second)) {
      firsts[pieces] = {&contact, count(graph.joins)};
      link_contact(contact, kContactSlack, joined, graph);
    } else if (firsts.contains(pieces) && passes_through(*firsts[pieces].first, contact, surface, graph, stretches)) {
      Vec3& place = graph.joins[firsts[pieces].second].place;
      place = mix(place, add_links(contact, kContactSlack, graph), 0.5F);
    }
  }
  const int largest = best_index(count(surface.pieces), [&](int p) { return surface.pieces[p].area; });
  for (int piece = 0; piece < count(surface.pieces); ++piece) {
    while (joined.leader(piece) != joined.leader(largest)) bridge(piece, joined, graph);
  }
}

}  // namespace pinion
