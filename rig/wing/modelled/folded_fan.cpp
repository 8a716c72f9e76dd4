#include "rig/wing/modelled/folded_fan.h"

namespace pinion::kept {
namespace {

// The folded wing's height: a share of the flank below its root, within shares of the wing's length.
constexpr float kCoveredFlank = 0.72F, kLeastFanHeight = 0.11F, kMostFanHeight = 0.22F;
// Of that height: the arm's ribs take this much, and the wing is this high at its wrist and at its tip.
constexpr float kArmHeight = 0.68F, kHeightAtWrist = 0.62F, kHeightAtTip = 0.14F;
constexpr float kDeepestAt = 0.3F;       // of its length
constexpr float kWristRounding = 0.04F;  // of the wing's length, by which its front falls back towards the wrist
constexpr float kTipsApart = 0.35F;      // of the flank's half width, on each side
constexpr int kMostLifts = 40;
constexpr float kLiftStep = 0.004F;  // of the wing's length

// The folded wing, as a teardrop on the flank. A place on it is how far `back` it is from the front, in metres, and
// how far `down` from its upper edge, from 0 to 1.
class Teardrop {
 public:
  Teardrop(const KeptWing& wing, std::span<const Vec3> knots, float reach, const Settings& settings)
      : wing_(wing),
        front_(knots[0]),
        middle_((knots[1] + knots[2]) / 2.F),
        rear_(knots[Sheet::kStations - 1]),
        reach_(reach) {
    const float belly = 1 - wing.hull.height({0, -1, middle_.z}), length = wing.skin.length;
    height_ = std::clamp(kCoveredFlank * (middle_.y + belly), kLeastFanHeight * length, kMostFanHeight * length) *
              (1 - radians(settings.number("wing.fold.height")));
    const float rump = 1 - wing.hull.height({0, 1, rear_.z});
    tip_ = {kTipsApart * wing.skin.flank, mix(rear_.y, rump, 0.5F) + height_ * settings.number("wing.fold.tips") / 2,
            front_.z - reach};
    tip_.z = std::min(tip_.z, rear_.z - 0.1F * length);
  }

  Vec3 at(float back, float down) const {
    const float share = saturate(back / reach_), z = front_.z - back;
    const Vec3 top = upper_edge(z);
    const float height =
        height_ * (share < kDeepestAt ? mix(kHeightAtWrist, 1.F, std::sin(share / kDeepestAt * kPi / 2))
                                      : mix(1.F, kHeightAtTip, smoothstep(kDeepestAt, 1.F, share)));
    // Over the flank it hangs down, and over the tail it lies flatter.
    const float behind = smoothstep(0.F, 1.F, (rear_.z - z) / (rear_.z - tip_.z) + 0.3F);
    const float slope = mix(radians(80.F), radians(45.F), behind), bulge = 0.12F * std::sin(kPi * std::sqrt(down));
    const Vec3 downwards(std::cos(slope), -std::sin(slope), 0), outwards(std::sin(slope), std::cos(slope), 0);
    Vec3 place = Vec3(top.x, top.y, z) + (downwards * down + outwards * bulge) * height;
    const Vec3 away = normalize(mix(kX, kY, behind));
    for (int lift = 0; lift < kMostLifts && wing_.hull.height(place) < wing_.clearance; ++lift)
      place += away * (kLiftStep * wing_.skin.length);
    return place;
  }

 private:
  Vec3 upper_edge(float z) const {
    const auto between = [&](Vec3 from, Vec3 to) { return mix(from, to, saturate((z - from.z) / (to.z - from.z))); };
    return z > middle_.z ? between(front_, middle_) : z > rear_.z ? between(middle_, rear_) : between(rear_, tip_);
  }

  const KeptWing& wing_;
  Vec3 front_;  // of the root
  Vec3 middle_;
  Vec3 rear_;
  float reach_;
  float height_ = 0;
  Vec3 tip_{0};
};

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

  const Teardrop teardrop(wing, spread, reach, settings);
  std::vector<Vec3> folded = spread;
  for (int rib = 1; rib < sheet.rib_count(); ++rib) {
    for (int s = 0; s < Sheet::kStations; ++s)
      folded[Sheet::knot_at(rib, s)] = teardrop.at(start_of(rib) + length_of(rib) * Sheet::share_at(s), down_of(rib));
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
