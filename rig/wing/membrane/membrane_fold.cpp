#include "rig/wing/membrane/membrane_fold.h"

#include "rig/wing/kept/sheet_binding.h"

namespace pinion::kept {
namespace {

// Of the upper arm, the forearm and the hand.
using Lies = std::array<Lie, 3>;
constexpr Lies kUsualLies{{{radians(78.F), radians(15.F), radians(-6.F)},
                           {radians(-81.F), radians(-15.F), radians(24.F)},
                           {radians(91.F), radians(-66.F), radians(13.F)}}};
constexpr float kKeptCrook = radians(14.F);  // a finger keeps its own curve up to this, and is straightened beyond
constexpr float kClosedFan = 0.2F;           // of the angles between the spread fingers
// Radians for a dial of 1: of each radian that a finger stands from the middle of the fan, and at each joint.
constexpr float kFingerSpread = 0.14F, kFingerCurl = 0.45F;
constexpr float kTipsPitch = radians(8.F);  // for 1 of `wing.fold.tips`

// The search for a pose that is clear of the body.
constexpr int kMostSamples = 500;
constexpr float kFirstStep = radians(12.F);
constexpr int kStepSizes = 4, kMostSweeps = 12;
// Skin that the knots move will be relaxed out of the body, so it counts only this much.
constexpr float kLooseSkinWorth = 0.05F;
// A turn of one radian from the usual pose costs as much as all the skin lying this share of the wing's length deep.
constexpr float kDepthWorthARadian = 0.002F;
constexpr std::array kCheckedFolds{0.7F, 1.F};

BoneFold fold_for(const KeptWing& wing, const Lies& lies) {
  const WingSkeleton& skeleton = *wing.skeleton;
  BoneFold fold;
  fold.lay(skeleton, skeleton.shoulder, skeleton.elbow, lies[0]);
  fold.lay(skeleton, skeleton.elbow, skeleton.wrist, lies[1]);
  const auto lay_fan = [&](int first, int end, bool on_hand) {
    Vec3 way(0);
    for (int b = first; b < end; ++b) way += skeleton.bones[b].spread_way();
    Lie lie = lies[2];
    lie.heading -= kClosedFan * (kPi / 2 - heading_of(way));
    if (!on_hand) lie.roll = (lies[1].roll + lies[2].roll) / 2;
    fold.lay(skeleton, first, end, lie);
    for (int b = first; b < end && on_hand; ++b) {
      const float crook = heading_of(skeleton.bones[b].spread_way()) - heading_of(way);
      fold.bones[b].sweep -= crook - std::clamp(crook, -kKeptCrook, kKeptCrook);
      fold.bones[b].spread = kFingerSpread * (heading_of(way) - kPi / 3);
      fold.bones[b].curl = unit_or(cross(kY, way), -kZ) * (kFingerCurl * static_cast<float>(b - first + 1));
    }
  };
  lay_fan(skeleton.wrist, skeleton.arm_bones, true);
  for (const int f : wing.spars) {
    const WingSkeleton::Finger& finger = skeleton.fingers[f];
    const Vec3 root = skeleton.bones[finger.first].start;
    const bool on_hand =
        skeleton.bones[finger.first].parent >= skeleton.wrist ||
        2 * distance(root, skeleton.bones[skeleton.wrist].start) < distance(root, skeleton.bones[skeleton.elbow].start);
    lay_fan(finger.first, finger.end(), on_hand);
  }
  return fold;
}

// How deep a fold puts the wing's skin in the body, the floor and the other wing.
class Intrusion {
 public:
  Intrusion(const KeptWing& wing, const Body& body) : wing_(wing) {
    const Mat4& from_world = wing.skeleton->from_world;
    floor_ = {transform_point(from_world, body.frame.translation),
              transform_vector(from_world, body.frame.rotation * kY)};
    const SheetBinding binding(wing);
    const auto size = static_cast<int>(std::ranges::count_if(wing.skin.vertices, &WingSkin::Vertex::is_wing));
    for (int v = 0, seen = 0; v < count(wing.skin.vertices); ++v) {
      const WingSkin::Vertex& vertex = wing.skin.vertices[v];
      if (!vertex.is_wing() || seen++ % (1 + size / kMostSamples) != 0) continue;
      float pinned = 0;
      for (const auto [joint, weight] : used(binding.weights()[v])) pinned += joint < binding.first_knot() ? weight : 0;
      samples_.push_back({vertex.place, binding.weights()[v], mix(kLooseSkinWorth, 1.F, square(pinned)),
                          std::min(2 * wing.clearance, wing.hull.height(vertex.spread)),
                          std::min(2 * wing.clearance, vertex.spread.x)});
    }
  }

  // The mean square depth, in the wing's length.
  float of(const BoneFold& fold) const {
    float sum = 0;
    std::vector<Transform> frames;
    for (const float share : kCheckedFolds) {
      Motions motions = fold.motions_at(*wing_.skeleton, share);
      wing_.sheet.pose(motions, {.fold = share}, frames);
      add_knot_motions(wing_.sheet, frames, motions);
      for (const Sample& sample : samples_) {
        const Vec3 place = skinned(sample.place, sample.weights, motions);
        const float depth = std::max({sample.least_height - wing_.hull.height(place), sample.least_x - place.x,
                                      2 * wing_.clearance - floor_.height(place), 0.F});
        sum += sample.worth * square(depth / wing_.skin.length);
      }
    }
    return sum / static_cast<float>(std::max(count(samples_), 1));
  }

 private:
  struct Sample {
    Vec3 place;
    VertexWeights weights;
    float worth;
    float least_height;
    float least_x;
  };
  const KeptWing& wing_;
  Plane floor_;
  std::vector<Sample> samples_;
};

}  // namespace

BoneFold fold_membrane(const KeptWing& wing, const Body& body, const Settings& settings) {
  constexpr std::array kAngles{&Lie::heading, &Lie::roll, &Lie::pitch};
  Lies wanted = kUsualLies;
  wanted[1].pitch += radians(settings.number("wing.fold.height"));
  wanted[2].pitch -= kTipsPitch * settings.number("wing.fold.tips");
  const Intrusion intrusion(wing, body);
  const auto cost_of = [&](const Lies& lies) {
    float turned = 0;
    for (int k = 0; k < 9; ++k) turned += square(lies[k / 3].*kAngles[k % 3] - wanted[k / 3].*kAngles[k % 3]);
    return intrusion.of(fold_for(wing, lies)) + square(kDepthWorthARadian) * turned;
  };
  // A compass search: each angle in turn goes whichever way lowers the cost, by steps that halve.
  Lies best = wanted;
  float least = cost_of(best);
  for (int size = 0; size < kStepSizes; ++size) {
    const float step = std::ldexp(kFirstStep, -size);
    bool improved = true;
    for (int sweep = 0; sweep < kMostSweeps && improved; ++sweep) {
      improved = false;
      for (int move = 0; move < 18; ++move) {
        Lies tried = best;
        tried[move / 6].*kAngles[move / 2 % 3] += move % 2 == 0 ? step : -step;
        const float cost = cost_of(tried);
        if (!(cost < least)) continue;
        best = tried;
        least = cost;
        improved = true;
      }
    }
  }
  return fold_for(wing, best);
}

}  // namespace pinion::kept
