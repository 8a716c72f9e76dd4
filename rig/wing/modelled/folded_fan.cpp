#include "rig/wing/modelled/folded_fan.h"

namespace pinion::kept {
namespace {

// The folded wing's height: a share of the flank below its root, within shares of the wing's length.
constexpr float kCoveredFlank = 0.72F, kLeastFanHeight = 0.11F, kMostFanHeight = 0.22F;
// Of that height: the arm's ribs take this much, and the wing is this high at its wrist and at its tip.
constexpr float kArmHeight = 0.68F, kHeightAtWrist = 0.7F, kHeightAtTip = 0.12F;
constexpr float kDeepestAt = 0.22F;      // of its length
constexpr float kWristRounding = 0.04F;  // of the wing's length, by which its front falls back towards the wrist
// Its tip ends at most this share of the body's length behind the tail, if shortening it to this share will do that.
constexpr float kPastTail = 0.04F, kShortestFan = 0.65F;
// Of the flank's half width: how far from the middle its upper edge is over the rump, and at the tip.
constexpr float kEdgeOverRump = 0.55F, kEdgeAtTip = 0.1F;
// Radians below level, from its upper edge to its lower: it hugs the flank, and makes a roof over the tail.
constexpr float kHangingSlope = radians(100.F), kRoofSlope = radians(50.F);
constexpr int kMostLifts = 80;
constexpr float kLiftStep = 0.003F;  // of the wing's length

// The folded wing, as a teardrop that lies on the flank and then on the tail. A place on it is how far `back` it is
// from the front, in metres, and how far `down` from its upper edge, from 0 to 1.
class Teardrop {
 public:
  Teardrop(const KeptWing& wing, std::span<const Vec3> root, float reach, const Settings& settings)
      : wing_(wing),
        front_(root[0]),
        middle_((root[1] + root[2]) / 2.F),
        rear_(root[Sheet::kStations - 1]),
        reach_(reach) {
    const float belly = 1 - wing.hull.height({0, -1, middle_.z}), length = wing.skin.length;
    height_ = std::clamp(kCoveredFlank * (middle_.y + belly), kLeastFanHeight * length, kMostFanHeight * length) *
              (1 - radians(settings.number("wing.fold.height")));
    tip_rise_ = height_ * settings.number("wing.fold.tips") / 2;
    roof_from_ = std::min(rear_.z, front_.z - 0.4F * reach) - height_ / 2;
  }

  Vec3 at(float back, float down) const {
    const float z = front_.z - back, behind = smoothstep(0.F, 1.F, (middle_.z - z) / (middle_.z - roof_from_));
    const Vec3 hanging = lifted(root_at(z) + downwards(kHangingSlope) * (down * height_at(z)), kX);
    return lifted(mix(hanging, on_roof(z, down), square(behind)), normalize(mix(kX, kY, behind)));
  }

 private:
  static Vec3 downwards(float slope) { return {std::cos(slope), -std::sin(slope), 0}; }

  float height_at(float z) const {
    const float share = saturate((front_.z - z) / reach_);
    if (share < kDeepestAt) return height_ * mix(kHeightAtWrist, 1.F, std::sin(share / kDeepestAt * kPi / 2));
    return height_ * mix(1.F, kHeightAtTip, (share - kDeepestAt) / (1 - kDeepestAt));
  }

  Vec3 root_at(float z) const {
    const auto [from, to] = z > middle_.z ? std::pair(front_, middle_) : std::pair(middle_, rear_);
    return {Vec2(mix(from, to, saturate((z - from.z) / (to.z - from.z)))), z};
  }

  // It leaves the root about level with it, and is lifted where the rump or the tail is in the way.
  Vec3 on_roof(float z, float down) const {
    const float share = saturate((roof_from_ - z) / std::max(roof_from_ - front_.z + reach_, height_));
    const Vec3 slant = downwards(kRoofSlope) * height_at(z);
    const Vec3 top(wing_.skin.flank * mix(kEdgeOverRump, kEdgeAtTip, share), rear_.y + tip_rise_ * share, z);
    return lifted(dropped(top + slant) - slant * (1 - down), kY);
  }

  // From above, since a raised tail has room beneath it too.
  Vec3 dropped(Vec3 lowest) const {
    const Vec3 step = kY * (kLiftStep * wing_.skin.length);
    int lifts = kMostLifts;
    while (lifts > 0 && wing_.hull.height(lowest + step * static_cast<float>(lifts - 1)) >= wing_.clearance) --lifts;
    return lowest + step * static_cast<float>(lifts);
  }

  Vec3 lifted(Vec3 place, Vec3 way) const {
    for (int lift = 0; lift < kMostLifts && wing_.hull.height(place) < wing_.clearance; ++lift)
      place += way * (kLiftStep * wing_.skin.length);
    return place;
  }

  const KeptWing& wing_;
  Vec3 front_;  // of the root
  Vec3 middle_;
  Vec3 rear_;
  float reach_;
  float height_ = 0;
  float tip_rise_ = 0;
  float roof_from_ = 0;  // the z behind which it has left the flank
};

// The share of its length that the hand keeps, so that it ends about where the tail does.
float shortening_of(const WingSkin& skin, float front, float reach) {
  Box body;
  for (const WingSkin::Vertex& vertex : skin.vertices) {
    if (vertex.on_arm == 0 && std::abs(vertex.spread.x) < skin.flank) body.add(vertex.spread);
  }
  return body.empty() ? 1 : std::clamp((front - body.low.z + kPastTail * body.extent().z) / reach, kShortestFan, 1.F);
}

float down_of(int rib) {
  return rib <= kArmRibs ? kArmHeight * static_cast<float>(rib) / kArmRibs
                         : mix(kArmHeight, 1.F, static_cast<float>(rib - kArmRibs) / kHandRibs);
}

// A rib on its way: it swings about its first knot, which goes straight, and takes on its folded curve as it goes.
void swing_rib(std::span<const Vec3> spread, std::span<const Vec3> folded, float fold, std::span<Vec3> places) {
  const float closed = closed_share(fold), lowered = lowered_share(fold);
  const Vec3 from = spread.back() - spread.front(), to = folded.back() - folded.front();
  const Quat whole = rotation_between(from, to), part = slerp(Quat(1, 0, 0, 0), whole, closed);
  const Vec3 start = mix(spread.front(), folded.front(), Vec3(closed, square(lowered), closed));
  for (int s = 0; s < count(places); ++s)
    places[s] = start + part * mix(spread[s] - spread.front(), conjugate(whole) * (folded[s] - folded.front()), closed);
}

}  // namespace

void lay_fan_on_flank(KeptWing& wing, const Settings& settings) {
  Sheet& sheet = wing.sheet;
  const Motions spread_motions = wing.skeleton->spread_motions();
  std::vector<Vec3> spread;
  spread.reserve(sheet.knots.size());
  for (const Sheet::Knot& knot : sheet.knots) spread.push_back(knot.ridden.at(spread_motions));
  const auto rib_of = [](auto& places, int rib) {
    return std::span(places).subspan(Sheet::knot_at(rib, 0), Sheet::kStations);
  };
  const auto length_of = [&](int rib) { return distance(rib_of(spread, rib).front(), rib_of(spread, rib).back()); };
  // The wrist is rounded, and each of the hand's ribs starts behind the last, as it did along the spread hand.
  const auto start_of = [&](int rib) {
    const float along_hand =
        distance(rib_of(spread, std::max(rib, kArmRibs)).front(), rib_of(spread, kArmRibs).front());
    return along_hand + kWristRounding * wing.skin.length * square(std::min(down_of(rib) / kArmHeight, 1.F));
  };
  float reach = 0;
  for (int rib = 0; rib < sheet.rib_count(); ++rib) reach = std::max(reach, start_of(rib) + length_of(rib));

  const float shortening = shortening_of(wing.skin, spread[0].z, reach);
  const Teardrop teardrop(wing, spread, shortening * reach, settings);
  std::vector<Vec3> folded = spread;
  for (int rib = 1; rib < sheet.rib_count(); ++rib) {
    const float kept = rib > kArmRibs ? shortening : 1;
    for (int s = 0; s < Sheet::kStations; ++s)
      folded[Sheet::knot_at(rib, s)] =
          teardrop.at(kept * (start_of(rib) + length_of(rib) * Sheet::share_at(s)), down_of(rib));
  }
  std::vector<Vec3> places = spread;
  for (int step = 1; step <= Sheet::kFoldSteps; ++step) {
    const float fold = static_cast<float>(step) / Sheet::kFoldSteps;
    const Motions motions = wing.fold.motions_at(*wing.skeleton, fold);
    for (int rib = 1; rib < sheet.rib_count(); ++rib)
      swing_rib(rib_of(spread, rib), rib_of(folded, rib), fold, rib_of(places, rib));
    for (int k = Sheet::kStations; k < count(places); ++k) {
      const Sheet::Knot& knot = sheet.knots[k];
      sheet.shaped[step][k] =
          transform_vector(inverse_affine(motions[knot.carrier]), places[k] - knot.ridden.at(motions));
    }
  }
}

}  // namespace pinion::kept
