#include "rig/wing/modelled/cards.h"

#include "core/mesh/topology.h"
#include "rig/wing/modelled/folded_fan.h"

namespace pinion::kept {
namespace {

constexpr int kFewestCards = 3;  // fewer are ornaments, and stay part of the sheet
// A card's length is within these shares of the wing's; it is at most this wide, and this thick, for its length.
constexpr float kShortestCard = 0.04F, kLongestCard = 0.6F, kWidestCard = 0.6F, kThickestCard = 0.2F;
// Cards at the root: the inner wing is this share of its length. They lie within this share above or below that, and
// at least this share of the flank's half width from the spine.
constexpr float kInnerWing = 0.3F, kRootCardsAside = 0.04F, kRootCardsFrom = 0.3F;
constexpr float kFlightFeatherReach = 0.8F;  // of the way to the trailing edge; a shorter card is a covert
// Of the wing's length: when folded, the innermost flight feather and the coverts lie this much above the outermost.
constexpr float kStackHeight = 0.008F;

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

// The piece's shaft and face, either way round, if it has the shape of a feather.
std::optional<Card> card_shape_of(const WingSkin& skin, const std::vector<int>& piece) {
  if (count(piece) < 3) return std::nullopt;
  Vec3 centre(0);
  for (const int v : piece) centre += skin.vertices[v].place / static_cast<float>(count(piece));
  std::vector<Vec3> offsets;
  offsets.reserve(piece.size());
  for (const int v : piece) offsets.push_back(skin.vertices[v].place - centre);
  const Vec3 shaft = widest_way(offsets, Vec3(0)), normal = cross(shaft, widest_way(offsets, shaft));
  const Quat axes = look_along(shaft, normal);
  Box box;
  for (const Vec3 offset : offsets) box.add(conjugate(axes) * offset);
  const Vec3 size = box.extent(), middle = centre + axes * box.centre();
  const bool is_card = size.z > kShortestCard * skin.length && size.z < kLongestCard * skin.length &&
                       size.x < kWidestCard * size.z && size.y < kThickestCard * size.z;
  if (!is_card) return std::nullopt;
  return Card{"", piece, middle - shaft * (size.z / 2), middle + shaft * (size.z / 2), normal};
}

std::vector<Card> card_shapes(const WingSkin& skin) {
  std::vector<Card> cards;
  for (const std::vector<int>& piece : pieces_of(skin)) {
    if (std::optional<Card> card = card_shape_of(skin, piece)) cards.push_back(std::move(*card));
  }
  return cards;
}

bool is_on_wing(const WingSkin& skin, const Card& card) {
  return 3 * std::ranges::count_if(card.vertices, [&](int v) { return skin.vertices[v].is_wing(); }) >=
         2 * std::ssize(card.vertices);
}

// It points as the rib there does, and faces as the wing does.
void align(const Sheet& sheet, Card& card) {
  const Quat rib = sheet.knots[nearest_knot(sheet, (card.quill + card.tip) / 2.F)].modelled.rotation;
  if (dot(card.tip - card.quill, rib * kZ) < 0) std::swap(card.quill, card.tip);
  if (dot(card.normal, rib * kY) < 0) card.normal = -card.normal;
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

void claim_root_cards(KeptWing& wing) {
  WingSkin& skin = wing.skin;
  const std::vector<Card> cards = card_shapes(skin);
  const auto bounds = [&](const Card& card) {
    Box box;
    for (const int v : card.vertices) box.add(skin.vertices[v].spread);
    return box;
  };
  Box inner_wing;
  for (const Card& card : cards) {
    const Box box = bounds(card);
    if (!is_on_wing(skin, card) || box.centre().x > skin.flank + kInnerWing * skin.length) continue;
    inner_wing.add(box.low);
    inner_wing.add(box.high);
  }
  if (inner_wing.empty()) return;
  inner_wing.low -= Vec3(inner_wing.low.x - kRootCardsFrom * skin.flank, kRootCardsAside * skin.length, 0);
  inner_wing.high.y += kRootCardsAside * skin.length;
  for (const Card& card : cards) {
    const Vec3 centre = bounds(card).centre();
    const PartKind role = wing.skeleton->joints[skin.vertices[card.vertices[0]].weights[0].joint].role;
    if (clamp(centre, inner_wing.low, inner_wing.high) != centre || (role != PartKind::spine && role != PartKind::wing))
      continue;
    for (const int v : card.vertices) skin.vertices[v].wing = 1;
    if (centre.x < skin.flank) append(skin.loose_root, card.vertices);
  }
}

std::vector<Card> find_cards(const KeptWing& wing) {
  enum Group { kUnderCovert, kPrimary, kSecondary, kCovert };
  constexpr std::array kGroupNames{"under_covert", "primary", "secondary", "covert"};
  struct Placed {
    Card card;
    Group group;
    float rib;
  };
  std::vector<Placed> placed;
  for (Card& card : card_shapes(wing.skin)) {
    if (!is_on_wing(wing.skin, card)) continue;
    align(wing.sheet, card);
    const Vec2 tip = place_on_fan(wing.sheet, card.tip);
    placed.push_back({card, tip.y < kFlightFeatherReach ? kCovert : tip.x > kArmRibs ? kPrimary : kSecondary, tip.x});
  }
  if (count(placed) < kFewestCards) return {};
  // A covert that lies under the flight feathers nearest to it is the underwing's.
  for (Placed& each : placed) {
    const Vec3 middle = (each.card.quill + each.card.tip) / 2.F;
    const auto from_shaft = [&](const Card& card) { return middle - nearest_on_segment(middle, card.quill, card.tip); };
    const Placed& flight = placed[best_index(count(placed), [&](int p) {
      return placed[p].group == kPrimary || placed[p].group == kSecondary ? -length(from_shaft(placed[p].card))
                                                                          : -kInfinity;
    })];
    if (each.group == kCovert && dot(from_shaft(flight.card), flight.card.normal) < 0) each.group = kUnderCovert;
  }
  // From the lowest layer up, and in each group from the outermost in.
  std::ranges::stable_sort(placed, {}, [](const Placed& each) { return std::pair(each.group, -each.rib); });
  const auto primaries = static_cast<int>(std::ranges::count(placed, kPrimary, &Placed::group));
  std::array<int, kGroupNames.size()> numbers{};
  std::vector<Card> cards;
  for (auto& [card, group, rib] : placed) {
    const int number = ++numbers[group];
    card.role = fmt::format("{}_{:02}", kGroupNames[group], group == kPrimary ? primaries + 1 - number : number);
    const float inwards = 1 - rib / (kArmRibs + kHandRibs);
    card.layer = kStackHeight * wing.skin.length *
                 (group == kUnderCovert ? -1
                  : group == kCovert    ? 1 + inwards
                                        : inwards);
    cards.push_back(std::move(card));
  }
  return cards;
}

}  // namespace pinion::kept
