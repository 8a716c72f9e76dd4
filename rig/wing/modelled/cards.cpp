#include "rig/wing/modelled/cards.h"

#include "core/mesh/topology.h"
#include "rig/wing/modelled/folded_fan.h"

namespace pinion::kept {
namespace {

constexpr int kFewestCards = 3;  // fewer are ornaments, and stay part of the sheet
// A card's length is within these shares of the wing's; it is at most this wide, and this thick, for its length.
constexpr float kShortestCard = 0.04F, kLongestCard = 0.6F, kWidestCard = 0.6F, kThickestCard = 0.2F;
constexpr float kFlightFeatherReach = 0.8F;  // of the way to the trailing edge; a shorter card is a covert
constexpr float kCardLayer = 0.0006F;        // of the wing's length, for each card beneath

std::vector<std::vector<int>> pieces_of(const WingSkin& skin) {
  std::vector<Vec3> places;
  places.reserve(skin.vertices.size());
  for (const WingSkin::Vertex& vertex : skin.vertices) places.push_back(vertex.place);
  const Welded welded = weld(places, skin.triangles);
  const std::vector<int> labels = Adjacency(count(welded.mesh.positions), welded.mesh.triangles).component_labels();
  std::vector<std::vector<int>> pieces(label_count(labels));
  for (int v = 0; v < count(places); ++v) {
    if (welded.vertex[v] >= 0) pieces[labels[welded.vertex[v]]].push_back(v);
  }
  return pieces;
}

// The direction in which the points spread most, at right angles to `across` if that is not zero.
Vec3 widest_way(std::span<const Vec3> offsets, Vec3 across) {
  constexpr int kRounds = 12;
  Vec3 way =
      flattened(std::ranges::max(offsets, {}, [&](Vec3 offset) { return length(flattened(offset, across)); }), across);
  for (int round = 0; round < kRounds; ++round) {
    Vec3 sum(0);
    for (const Vec3 offset : offsets) sum += flattened(offset, across) * dot(offset, way);
    way = unit_or(sum, any_perpendicular(unit_or(across, kY)));
  }
  return way;
}

int nearest_knot(const Sheet& sheet, Vec3 place) {
  return best_index(count(sheet.knots), [&](int k) { return -distance(sheet.knots[k].modelled.translation, place); });
}

std::optional<Card> card_of(const KeptWing& wing, const std::vector<int>& piece) {
  const auto on_wing = std::ranges::count_if(piece, [&](int v) { return wing.skin.vertices[v].is_wing(); });
  if (count(piece) < 3 || 3 * on_wing < 2 * std::ssize(piece)) return std::nullopt;
  Vec3 centre(0);
  for (const int v : piece) centre += wing.skin.vertices[v].place / static_cast<float>(count(piece));
  std::vector<Vec3> offsets;
  offsets.reserve(piece.size());
  for (const int v : piece) offsets.push_back(wing.skin.vertices[v].place - centre);
  // It points as the rib there does, and faces as the wing does.
  const Quat rib = wing.sheet.knots[nearest_knot(wing.sheet, centre)].modelled.rotation;
  Vec3 shaft = widest_way(offsets, Vec3(0));
  if (dot(shaft, rib * kZ) < 0) shaft = -shaft;
  Vec3 normal = cross(shaft, widest_way(offsets, shaft));
  if (dot(normal, rib * kY) < 0) normal = -normal;
  const Quat axes = look_along(shaft, normal);
  Box box;
  for (const Vec3 offset : offsets) box.add(conjugate(axes) * offset);
  const Vec3 size = box.extent(), middle = centre + axes * box.centre();
  const bool is_card = size.z > kShortestCard * wing.skin.length && size.z < kLongestCard * wing.skin.length &&
                       size.x < kWidestCard * size.z && size.y < kThickestCard * size.z;
  if (!is_card) return std::nullopt;
  return Card{"", piece, middle - shaft * (size.z / 2), middle + shaft * (size.z / 2), normal};
}

// Where a point is on the sheet: in ribs from the root, and as a share of the way to the trailing edge.
Vec2 place_on_fan(const Sheet& sheet, Vec3 place) {
  const auto end_of = [&](int rib, int station) {
    return sheet.knots[Sheet::knot_at(rib, station)].modelled.translation;
  };
  constexpr int kCuts = 32, kLast = Sheet::kStations - 1;
  const auto line_at = [&](int cut) {
    const int rib = std::min(cut / kCuts, sheet.rib_count() - 2);
    const float share = static_cast<float>(cut - rib * kCuts) / kCuts;
    return std::pair(mix(end_of(rib, 0), end_of(rib + 1, 0), share),
                     mix(end_of(rib, kLast), end_of(rib + 1, kLast), share));
  };
  const int best = best_index((sheet.rib_count() - 1) * kCuts + 1, [&](int cut) {
    const auto [start, end] = line_at(cut);
    return -distance(place, nearest_on_segment(place, start, end));
  });
  const auto [start, end] = line_at(best);
  return {static_cast<float>(best) / kCuts, share_along(place, start, end)};
}

}  // namespace

std::vector<Card> find_cards(const KeptWing& wing) {
  enum Group { kPrimary, kSecondary, kCovert };
  constexpr std::array kGroupNames{"primary", "secondary", "covert"};
  struct Placed {
    Card card;
    Group group;
    float rib;
  };
  std::vector<Placed> placed;
  for (const std::vector<int>& piece : pieces_of(wing.skin)) {
    const std::optional<Card> card = card_of(wing, piece);
    if (!card) continue;
    const Vec2 tip = place_on_fan(wing.sheet, card->tip);
    placed.push_back({*card, tip.y < kFlightFeatherReach ? kCovert : tip.x > kArmRibs ? kPrimary : kSecondary, tip.x});
  }
  if (count(placed) < kFewestCards) return {};
  // From the lowest layer up: the outermost primary first, and the coverts last.
  std::ranges::stable_sort(placed, {}, [](const Placed& each) { return std::pair(each.group, -each.rib); });
  const auto primaries = static_cast<int>(std::ranges::count(placed, kPrimary, &Placed::group));
  std::array<int, 3> numbers{};
  std::vector<Card> cards;
  for (auto& [card, group, rib] : placed) {
    const int number = ++numbers[group];
    card.role = fmt::format("{}_{:02}", kGroupNames[group], group == kPrimary ? primaries + 1 - number : number);
    card.layer = kCardLayer * wing.skin.length * static_cast<float>(count(cards));
    cards.push_back(std::move(card));
  }
  return cards;
}

}  // namespace pinion::kept
