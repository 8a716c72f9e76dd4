#include "rig/common/anatomy/shape/wing_guides.h"

#include "rig/common/anatomy/chains.h"

namespace pinion::fitting {
namespace {

constexpr int kMostChords = 24;
constexpr int kFewestChords = 4;
constexpr float kFlankRadii = 1.1F;        // skin nearer to the axis is the trunk's
constexpr float kThinnerThanTrunk = 0.5F;  // beyond where its rings were cut, a wing goes on while it is this thin
// Shares of the chord behind the leading edge. The elbow lies well back, behind the skin that spans its bend.
constexpr float kShoulderChord = 0.22F;
constexpr float kElbowChord = 0.4F;
constexpr float kWristChord = 0.16F;
constexpr float kHandChord = 0.04F;
constexpr float kMostFlare = 0.4F;         // of the first chord
constexpr float kShoulderInset = 0.25F;    // of the way to the axis
constexpr float kUsualWristWeight = 1.5F;  // against how far forward the edge stands, in wing lengths
constexpr float kRibStraightness = 2.5F;   // a rib's end may lie this much farther for each unit off its heading
constexpr float kFoldedRise = 0.45F;       // a tangent: folded wings lie above the middle of the flank
constexpr float kFoldedDepth = 0.88F;      // of the way from the axis to the skin

std::vector<bool> wing_skin(const BodySurface& body, const Reading& reading, const Limb& wing) {
  const BodyAxis& axis = *reading.axis;
  const float root = axis.share_of(wing);
  const int own = reading.layout->set_of[wing.protrusion->tip];
  const auto belongs = [&](int p) {
    const Patch& patch = body.graph.patches[p];
    const int set = reading.layout->set_of[p];
    if (set >= 0 && (set == own ? !wing.holds(p) : reading.roles[set].kind.has_value())) return false;
    const bool is_thin = patch.thickness < kThinnerThanTrunk * axis.thickness(root);
    const float along = axis.line.distance_nearest(patch.position);
    const bool is_clear =
        distance(patch.position, axis.line.at(along)) > kFlankRadii * axis.radius(along / axis.length());
    if (wing.holds(p)) return is_clear || wing.protrusion->distances[p] < wing.length / 2;
    return is_thin && is_clear && wing.protrusion->distances[p] < 1.3F * wing.length;
  };
  std::vector<bool> skin(body.patch_count(), false);
  std::vector<bool> seen(body.patch_count(), false);
  for (std::vector<int> front{wing.protrusion->tip}; !front.empty();) {
    const int patch = front.back();
    front.pop_back();
    skin[patch] = true;
    for (const int next : body.geodesics.neighbours(patch)) {
      if (!seen[next] && belongs(next)) front.push_back(next);
      seen[next] = true;
    }
  }
  return skin;
}

// The direction in which the points spread most, on the side of `near`.
Vec3 longest_direction(std::span<const Vec3> points, Vec3 near) {
  const Vec3 centre = bounds_of(points).centre();
  Vec3 direction = near;
  for (int round = 0; round < 6; ++round) {
    Vec3 sum(0);
    for (const Vec3 point : points) sum += (point - centre) * dot(point - centre, direction);
    direction = unit_or(sum, near);
  }
  return direction;
}

}  // namespace

WingChords::WingChords(const BodySurface& body, const Reading& reading, const Limb& wing)
    : tip_(wing.tip), spacing_(body.graph.spacing) {
  const TrunkFrame trunk = trunk_frame_at(reading, reading.axis->share_of(wing));
  spine_ = trunk.centre;
  along_ = trunk.along;
  const std::vector<bool> skin = wing_skin(body, reading, wing);
  std::vector<int> flank;
  for (int p = 0; p < body.patch_count(); ++p) {
    if (!skin[p]) flank.push_back(p);
  }
  const PatchField spans = body.geodesics.distances(flank);
  const float span = std::ranges::max(spans);
  if (!std::isfinite(span) || span < kFewestChords * spacing_) return;
  chords_.resize(std::min(kMostChords, static_cast<int>(span / spacing_)));
  for (int p = 0; p < body.patch_count(); ++p) {
    const int chord = static_cast<int>((spans[p] - spacing_ / 2) / span * static_cast<float>(count(chords_)));
    if (skin[p]) chords_[std::clamp(chord, 0, count(chords_) - 1)].skin.push_back(body.position(p));
  }
  std::erase_if(chords_, [](const Chord& chord) { return chord.skin.empty(); });
  // A wing that is folded back turns its leading edge outwards and down.
  const Vec3 outward = unit_or(wing.tip - wing.base, trunk.left);
  const Vec3 lowered = -trunk.back * std::max(-dot(outward, trunk.along) - 0.5F, 0.F);
  Vec3 ahead = normalize(trunk.along + 2.F * lowered);
  for (Chord& chord : chords_) {
    ahead = normalize(ahead + trunk.along / 2.F + longest_direction(chord.skin, ahead) / 2.F);
    const auto [rear, front] = std::ranges::minmax(chord.skin, {}, [&](Vec3 place) { return dot(place, ahead); });
    chord = {std::move(chord.skin), ahead, dot(front, ahead), dot(rear, ahead)};
  }
}

Vec3 WingChords::behind_edge(int chord, float share) const {
  const Chord& cut = chords_[std::clamp(chord, 0, count(chords_) - 1)];
  const float wanted = mix(cut.front, cut.rear, share);
  Vec3 sum(0);
  float total = 0;
  for (const Vec3 place : cut.skin) {
    const float nearness = 1 / (1 + square(square((dot(place, cut.ahead) - wanted) / spacing_)));
    sum += place * nearness;
    total += nearness;
  }
  return sum / total;
}

Vec3 WingChords::nearest_skin(Vec3 place) const {
  Vec3 sum(0);
  double total = 0;
  for (const Chord& chord : chords_) {
    for (const Vec3 point : chord.skin) {
      const float nearness = 1 / square(square(1 + length_squared(point - place) / square(spacing_)));
      sum += (point - place) * nearness;
      total += nearness;
    }
  }
  return total > 0 ? place + sum / static_cast<float>(total) : place;
}

std::vector<Vec3> WingChords::arm(const PartPlan& plan) const {
  const int chords = count(chords_);
  if (chords < kFewestChords) return {};
  const std::vector<Vec3>& usual = plan.piece.part.guides;
  const auto chord_at = [&](int guide) {
    const float share = (std::abs(usual[guide].x) - std::abs(usual[0].x)) / std::max(1 - std::abs(usual[0].x), 1e-3F);
    return std::clamp(static_cast<int>(share * static_cast<float>(chords)), 0, chords - 1);
  };
  // The wrist is where the leading edge stands farthest out from the line to the tip, near the usual place.
  const Vec3 root = behind_edge(0, 0);
  const int wrist = best_index(chords - 1, [&](int c) {
    const Vec3 edge = behind_edge(c, 0);
    return distance(edge, nearest_on_segment(edge, root, tip_)) / distance(root, tip_) -
           kUsualWristWeight * square(static_cast<float>(c - chord_at(2)) / static_cast<float>(chords)) -
           (c < 2 ? 1.F : 0.F);
  });
  const int elbow = std::max(chord_at(1) * wrist / std::max(chord_at(2), 1), 1);
  // A wing's root flares forwards into the neck, where it is too thick to be told from the trunk. The shoulder lies in
  // that flare, about level with the wrist of a spread wing.
  Vec3 shoulder = behind_edge(0, kShoulderChord);
  shoulder += along_ * std::clamp(dot(behind_edge(wrist, kWristChord) - shoulder, along_), 0.F,
                                  kMostFlare * (chords_[0].front - chords_[0].rear));
  std::vector<Vec3> guides{mix(shoulder, spine_, kShoulderInset), behind_edge(elbow, kElbowChord),
                           behind_edge(wrist, kWristChord)};
  for (int g = 3; g < count(usual); ++g) guides.push_back(behind_edge(std::max(chord_at(g), wrist + g), kHandChord));
  if (std::abs(usual.back().x) >= 1) guides.back() = tip_;
  return guides;
}

std::vector<Vec3> WingChords::rib(const PartPlan& plan, const PartPlan& arm_plan, std::span<const Vec3> arm) const {
  const int joint = std::min(plan.piece.part.attach, count(arm) - 2);
  const Vec3 wrist = arm[joint];
  const float fanned =
      angle_between(arm_plan.typical.back() - arm_plan.typical[joint], plan.typical.back() - plan.typical.front());
  const Vec3 hand = unit_or(arm.back() - wrist, kX);
  const Vec3 behind = unit_or(flattened(behind_edge(count(chords_) / 2, 1) - wrist, hand), any_perpendicular(hand));
  const Vec3 heading = hand * std::cos(fanned) + behind * std::sin(fanned);
  const auto reach = [&](Vec3 place) {
    return dot(place - wrist, heading) - kRibStraightness * length(flattened(place - wrist, heading));
  };
  Vec3 end = behind_edge(count(chords_) / 2, 1);
  for (const Chord& chord : chords_) {
    const Vec3 farthest = std::ranges::max(chord.skin, {}, reach);
    if (reach(farthest) > reach(end)) end = farthest;
  }
  std::vector<Vec3> guides;
  for (const float share : shares_along(plan.typical))
    guides.push_back(nearest_skin(mix(wrist, end, mix(0.06F, 1.F, share))));
  return guides;
}

std::vector<Vec3> folded_wing_guides(const BodySurface& body, const Reading& reading, const PartPlan& plan, float side,
                                     float hips, float chest) {
  const float shoulder = mix(hips, chest, 0.75F);
  const float tip = std::max(hips - (chest - hips) / 2, hips / 2);
  std::vector<Vec3> guides;
  for (const float part : shares_along(plan.typical)) {
    const float share = mix(shoulder, tip, part);
    const TrunkFrame trunk = trunk_frame_at(reading, share);
    const float rise = count(guides) == 2 ? kFoldedRise / 3 : kFoldedRise;  // the wrist hangs below the elbow
    const Ray ray{trunk.centre, normalize(trunk.left * side + trunk.back * rise)};
    const std::optional<SurfaceHit> skin = body.query.cast(ray, 0, 2 * reading.axis->radius(share));
    guides.push_back(ray.at(kFoldedDepth * (skin ? skin->distance : reading.axis->radius(share))));
  }
  return guides;
}

}  // namespace pinion::fitting
