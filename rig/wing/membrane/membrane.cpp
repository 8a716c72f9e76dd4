#include "rig/wing/membrane/membrane.h"

#include "rig/wing/membrane/membrane_fold.h"
#include "rig/wing/membrane/panels.h"

namespace pinion::kept {
namespace {

// Shares of the wing's length.
constexpr float kShortestSpar = 0.1F;
constexpr float kRibSpacing = 0.13F;  // along the arm
constexpr float kThickestArm = 0.03F;
constexpr float kNearBone = 0.03F;  // skin this near to a bone, seen from above, shows how thick it is
constexpr float kSteepestHinge = radians(35.F);
// A finger that points farther forward is a thumb.
constexpr float kThumbHeading = radians(-45.F);
// Shares of a panel's width: how deep its pleat is when gathered, and how far it bellies at a billow of 1.
constexpr float kPleatDepth = 0.13F, kBillowDepth = 0.1F;
// In the arm's half thickness: skin goes from the bone's to the membrane's between these distances.
constexpr float kFleshStart = 1.1F, kFleshEnd = 2.5F;

// Within this share of the wing's length from the body, up to this share of the arm's flesh goes with the membrane.
constexpr float kArmpitDepth = 0.15F, kArmpitGive = 0.7F;

// From where the arm leaves the body, to the trailing edge.
std::vector<CarriedPoint> root_of(const KeptWing& wing) {
  const WingSkeleton& skeleton = *wing.skeleton;
  const std::vector<const WingSkin::Vertex*> seam = wing.skin.seam();
  const float front = skeleton.on_bone(skeleton.shoulder, 0).at(skeleton.spread_motions()).z;
  float rear = front - kShortestSpar * wing.skin.length / 2;
  for (const WingSkin::Vertex* vertex : seam) rear = std::min(rear, vertex->spread.z);
  std::vector<CarriedPoint> root;
  root.reserve(Sheet::kStations);
  for (int s = 0; s < Sheet::kStations; ++s)
    root.push_back(seam_point(skeleton, seam, mix(front, rear, Sheet::share_at(s))));
  return root;
}

// The weights of the wing's skin around a place.
VertexWeights weights_near(const WingSkin& skin, Vec3 modelled) {
  const float reach = square(kNearBone * skin.length);
  WeightSum sum;
  for (const WingSkin::Vertex& vertex : skin.vertices) {
    if (vertex.is_wing())
      sum.add(vertex.weights, 1 / square(square(1 + length_squared(vertex.place - modelled) / reach)));
  }
  return sum.take(4);
}

class SheetLayer {
 public:
  SheetLayer(const KeptWing& wing, const Panels& panels, float pleats) : wing_(wing), panels_(panels), pleats_(pleats) {
    for (int panel = 0; panel < panels.panel_count(); ++panel) {
      add_spar(panel);
      const float along_arm = (panels.sides[panel + 1].root - panels.sides[panel].root) * panels.arm.length();
      const int ribs = 2 + static_cast<int>(along_arm / (kRibSpacing * wing.skin.length));
      for (int rib = 0; rib < ribs; ++rib) add_rib(panel, rib, ribs);
    }
    add_spar(panels.panel_count());
    sheet.measure();
  }

  Sheet sheet;

 private:
  Sheet::Knot& add_knot(const CarriedPoint& taut, Sheet::Pin pin, std::string name) {
    const Vec3 place = taut.modelled();
    const CarriedPoint ridden = pin == Sheet::Pin::none ? CarriedPoint(place, weights_near(wing_.skin, place)) : taut;
    return sheet.knots.emplace_back(Sheet::Knot{std::move(name), pin, ridden, taut, taut});
  }

  // A finger that the mesh is not bound to all along moves it through knots of its own.
  void add_spar(int index) {
    const Panels::Side& side = panels_.sides[index];
    const auto is_bound = [&](const WingSkeleton::Finger& finger) {
      return finger.chain.skinned && !wing_.skeleton->bones[finger.first].pivot;
    };
    const bool is_skinned = side.finger < 0 || is_bound(wing_.skeleton->fingers[side.finger]);
    for (int s = 0; s < Sheet::kStations; ++s) {
      const Sheet::Pin pin = index == 0 && s > 0    ? Sheet::Pin::trunk
                             : is_skinned || s == 0 ? Sheet::Pin::bones
                                                    : Sheet::Pin::none;
      add_knot(side.at(Sheet::share_at(s)), pin, fmt::format("wing_panel_{}_0_{}", index + 1, s));
    }
  }

  // Between fingers the skin tucks inwards. The broad panel beside the body gathers like a curtain.
  void add_rib(int panel, int rib, int ribs) {
    const float across = static_cast<float>(rib + 1) / static_cast<float>(ribs + 1);
    const float fold = ribs == 2 ? -1 : (rib % 2 == 0 ? 1.F : -1.F) / static_cast<float>(ribs - 1);
    const float depth = distance(panels_.at(panel, across, 0).modelled(), panels_.at(panel, across, 1).modelled());
    for (int s = 0; s < Sheet::kStations; ++s) {
      const float back = Sheet::share_at(s);
      const bool is_pinned = s == 0 && (panel > 0 || rib > 0);  // the first rib starts in the armpit
      Sheet::Knot& knot = add_knot(panels_.at(panel, across, back), is_pinned ? Sheet::Pin::bones : Sheet::Pin::none,
                                   fmt::format("wing_panel_{}_{}_{}", panel + 1, rib + 1, s));
      knot.spars = panels_.between_spars(panel, across, back);
      const float width =
          distance(panels_.sides[panel].at(back).modelled(), panels_.sides[panel + 1].at(back).modelled());
      const float slack = std::min(width, 2 * depth * back);
      knot.pleat = pleats_ * kPleatDepth * fold * slack;
      knot.lifts.x = kBillowDepth * slack * 4 * across * (1 - across);
    }
  }

  const KeptWing& wing_;
  const Panels& panels_;
  float pleats_;
};

// The arm and fingers are flesh, which keeps its thickness while the skin beside it gathers.
std::vector<float> flesh_of(const KeptWing& wing) {
  const WingSkeleton& skeleton = *wing.skeleton;
  const Motions spread = skeleton.spread_motions();
  std::vector<float> flesh(wing.skin.vertices.size(), 0);
  for (int b = skeleton.shoulder; b < count(skeleton.bones); ++b) {
    // The fit only guesses where fingers are, and those that were added have no skin at all.
    const bool is_artists = b < skeleton.arm_bones ? !skeleton.part->joints.empty()
                                                   : !skeleton.joints[WingSkeleton::joint_of(b)].id.contains('/');
    if (b >= std::max(skeleton.wrist, skeleton.shoulder + 1) && !is_artists) continue;
    if (skeleton.bones[b].pivot) continue;
    const Vec3 start = skeleton.on_bone(b, 0).at(spread), end = skeleton.on_bone(b, 1).at(spread);
    const auto off_bone = [&](Vec3 place) { return place - nearest_on_segment(place, start, end); };
    Box girth;
    for (const WingSkin::Vertex& vertex : wing.skin.vertices) {
      const Vec3 offset = off_bone(vertex.spread);
      if (vertex.is_wing() && length(flattened(offset, kY)) < kNearBone * wing.skin.length) girth.add(offset);
    }
    const float thickest = kThickestArm * wing.skin.length;
    const float radius = girth.empty() ? thickest : std::clamp(girth.extent().y / 2, thickest / 8, thickest);
    for (int v = 0; v < count(flesh); ++v) {
      const float gap = length(off_bone(wing.skin.vertices[v].spread)) / radius;
      flesh[v] = std::max(flesh[v], 1 - smoothstep(kFleshStart, kFleshEnd, gap));
    }
  }
  // In the armpit it has to give way to the flank.
  for (int v = 0; v < count(flesh); ++v) {
    const WingSkin::Vertex& vertex = wing.skin.vertices[v];
    const float in_armpit = 1 - smoothstep(0.F, kArmpitDepth * wing.skin.length, wing.hull.height(vertex.spread));
    flesh[v] *= 1 - kArmpitGive * in_armpit * vertex.wing;
  }
  return flesh;
}

}  // namespace

std::vector<int> spar_fingers(const KeptWing& wing) {
  const WingSkeleton& skeleton = *wing.skeleton;
  const Motions spread = skeleton.spread_motions();
  const float shortest = kShortestSpar * wing.skin.length;
  std::vector<int> spars;
  for (int f = 0; f < count(skeleton.fingers); ++f) {
    const WingSkeleton::Finger& finger = skeleton.fingers[f];
    const Vec3 tip = skeleton.on_bone(finger.end() - 1, 1).at(spread),
               way = tip - skeleton.on_bone(finger.first, 0).at(spread);
    if (length(way) > shortest && heading_of(way) > kThumbHeading && tip.x > wing.skin.flank + shortest)
      spars.push_back(f);
  }
  return spars;
}

void shape_membrane(KeptWing& wing, const Body& body, const Settings& settings) {
  wing.spars = spar_fingers(wing);
  if (wing.root.empty()) wing.root = root_of(wing);
  // It beats about its root, as seen from the side, or each stroke would pull the trailing edge from the body.
  const Motions spread = wing.skeleton->spread_motions();
  const Vec3 along_root = wing.skeleton->on_bone(wing.skeleton->shoulder, 0).at(spread) - wing.root.back().at(spread);
  const float pitch = std::clamp(std::atan2(along_root.y, along_root.z), -kSteepestHinge, kSteepestHinge);
  wing.hinge = {0, std::sin(pitch), std::cos(pitch)};
  if (wing.flesh.empty()) wing.flesh = flesh_of(wing);
  const Panels panels(*wing.skeleton, wing.spars, wing.root);
  wing.sheet = SheetLayer(wing, panels, settings.number("wing.membrane.pleats")).sheet;
  wing.fold = fold_membrane(wing, panels, body, settings);
}

}  // namespace pinion::kept
