#include "rig/wing/modelled/modelled_wing.h"

#include "core/mesh/surface_query.h"
#include "rig/wing/modelled/cards.h"
#include "rig/wing/modelled/folded_fan.h"

namespace pinion::kept {
namespace {

// Shares of the way from the root to the tip. The wrist is taken to be within these, wherever the rig has it.
constexpr float kNearestWrist = 0.3F, kFarthestWrist = 0.48F;
// The hand's ribs start along this share of the wing's length, and not from one point.
constexpr float kHandRoots = 0.08F;
constexpr float kShortestRib = 0.08F;  // of the wing's length
// Shares of a rib's length, at its end: how far a flex of 1 lifts it, and a spread of 1 swings the outermost.
constexpr float kFlexLift = 0.16F, kSpreadSwing = 0.16F;
// The bones close into a Z beneath the feathers.
constexpr Lie kUpperArm{radians(72.F), radians(-50.F), 0}, kForearm{radians(-72.F), radians(-65.F), 0},
    kHand{radians(90.F), radians(-70.F), 0};

// Lays ribs on the spread wing.
class FanLayer {
 public:
  explicit FanLayer(const KeptWing& wing)
      : wing_(wing), spread_(wing.skeleton->spread_motions()), plan_(wing.skin.plan()), surface_(surface_of(wing)) {
    add_root();
    const WingSkeleton& skeleton = *wing.skeleton;
    const float root = sheet.knots[1].ridden.at(spread_).x;
    const Vec3 tip = farthest_from(sheet.knots[1].ridden.at(spread_));
    const float wrist = std::clamp(skeleton.on_bone(skeleton.wrist, 0).at(spread_).x, mix(root, tip.x, kNearestWrist),
                                   mix(root, tip.x, kFarthestWrist));
    for (int rib = 1; rib <= kArmRibs; ++rib) add_rib(leading_edge(mix(root, wrist, share_of(rib, kArmRibs))), kPi / 2);
    const float outermost = std::min(heading_of(tip - leading_edge(wrist + kHandRoots * wing.skin.length)), kPi / 3);
    for (int rib = 1; rib <= kHandRibs; ++rib) {
      // The ribs close up towards the tip, where they are longest.
      const float share = share_of(rib, kHandRibs);
      add_rib(leading_edge(wrist + kHandRoots * wing.skin.length * share),
              mix(outermost, kPi / 2, std::pow(1 - share, 1.5F)));
    }
    sheet.measure();
  }

  Sheet sheet;

 private:
  static float share_of(int step, int steps) { return static_cast<float>(step) / static_cast<float>(steps); }

  static SurfaceQuery surface_of(const KeptWing& wing) {
    TriangleMesh surface = wing.skin.plan();
    for (int v = 0; v < count(surface.positions); ++v) surface.positions[v] = wing.skin.vertices[v].spread;
    return SurfaceQuery(std::move(surface));
  }

  Vec3 farthest_from(Vec3 root) const {
    const std::vector<WingSkin::Vertex>& vertices = wing_.skin.vertices;
    return vertices[best_index(count(vertices),
                               [&](int v) {
                                 return vertices[v].is_wing() ? length(flattened(vertices[v].spread - root, kY)) : 0;
                               })]
        .spread;
  }

  Vec3 leading_edge(float x) const { return {x, 0, chord_of(plan_, kX * x, kZ).y}; }

  // Midway between the wing's upper and lower faces, or level with the nearest skin if the place is off the wing.
  CarriedPoint on_wing(Vec3 place) const {
    const float above = 4 * wing_.skin.length;
    place.y = 0;
    const auto top = surface_.cast({place + kY * above, -kY}), bottom = surface_.cast({place - kY * above, kY});
    const std::vector<WingSkin::Vertex>& vertices = wing_.skin.vertices;
    const float reach = square(0.04F * wing_.skin.length);
    Vec2 height(0);
    WeightSum sum;
    for (const WingSkin::Vertex& vertex : vertices) {
      if (!vertex.is_wing()) continue;
      const float nearness = 1 / square(square(1 + length_squared(flattened(vertex.spread - place, kY)) / reach));
      height += Vec2(vertex.spread.y, 1) * nearness;
      sum.add(vertex.weights, nearness);
    }
    place.y = top && bottom ? (top->position.y + bottom->position.y) / 2 : height.x / height.y;
    const VertexWeights weights = sum.take(4);
    Mat4 motion(0);
    for (const auto [joint, weight] : used(weights)) motion += spread_[joint] * weight;
    return {transform_point(inverse_affine(motion), place), weights};
  }

  void add_root() {
    const std::vector<const WingSkin::Vertex*> seam = wing_.skin.seam();
    Box box;
    for (const WingSkin::Vertex* vertex : seam) box.add(vertex->spread);
    const float rear = std::min(box.low.z, box.high.z - kShortestRib * wing_.skin.length);
    for (int s = 0; s < Sheet::kStations; ++s) {
      sheet.knots.push_back({.pin = Sheet::Pin::trunk,
                             .ridden = seam_point(*wing_.skeleton, seam, mix(box.high.z, rear, Sheet::share_at(s)))});
    }
  }

  void add_rib(Vec3 start, float heading) {
    const int rib = sheet.rib_count();
    const Vec3 way = way_at(heading);
    const float reach = std::max(chord_of(plan_, start, way).y, kShortestRib * wing_.skin.length);
    const float outwards = share_of(rib, kArmRibs + kHandRibs),
                on_hand = std::max(share_of(rib - kArmRibs, kHandRibs), 0.F);
    // The shares of the tip's, the middle's and the body end's flex.
    const Vec3 flexes(std::max(2 * outwards - 1, 0.F), 1 - std::abs(2 * outwards - 1), std::max(1 - 2 * outwards, 0.F));
    for (int s = 0; s < Sheet::kStations; ++s) {
      const float back = Sheet::share_at(s);
      sheet.knots.push_back({.name = fmt::format("wing_fan_{:02}_{}", rib, s + 1),
                             .ridden = on_wing(start + way * (reach * back)),
                             .lifts = flexes * (kFlexLift * reach * square(back)),
                             .swing = kSpreadSwing * on_hand * reach * back});
    }
  }

  const KeptWing& wing_;
  Motions spread_;
  TriangleMesh plan_;
  SurfaceQuery surface_;
};

BoneFold fold_bones(const WingSkeleton& skeleton) {
  BoneFold fold;
  fold.lay(skeleton, skeleton.shoulder, skeleton.elbow,
           skeleton.elbow < skeleton.wrist ? kUpperArm : Lie{0, kHand.roll});
  fold.lay(skeleton, skeleton.elbow, skeleton.wrist, kForearm);
  fold.lay(skeleton, skeleton.wrist, skeleton.arm_bones, kHand);
  for (const WingSkeleton::Finger& finger : skeleton.fingers) fold.lay(skeleton, finger.first, finger.end(), kHand);
  return fold;
}

}  // namespace

void shape_modelled_wing(KeptWing& wing, const Settings& settings) {
  wing.underside_sinks = true;
  wing.sheet = FanLayer(wing).sheet;
  wing.fold = fold_bones(*wing.skeleton);
  wing.cards = find_cards(wing);
  lay_fan_on_flank(wing, settings);
}

}  // namespace pinion::kept
