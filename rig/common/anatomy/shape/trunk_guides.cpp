#include "rig/common/anatomy/shape/trunk_guides.h"

#include "rig/common/anatomy/chains.h"

namespace pinion::fitting {
namespace {

constexpr float kShareStep = 0.01F;
constexpr float kNeckBeyondShoulders = 0.45F;  // trunk radii
constexpr float kNarrowing = 0.7F;             // of the trunk's radius: where a neck starts, if no limb says so
constexpr float kSkullThickness = 0.85F;       // of the head's greatest: a snout or a beak is thinner
constexpr float kSkullLength = 1.1F;           // head radii, from the last place that thick back to the joint
constexpr float kClearNape = 0.15F;            // a narrowing this deep marks the neck by itself
constexpr float kHeadBehindEars = 0.5F;        // head radii
constexpr float kHeadAboveNape = 0.5F;         // neck radii
constexpr float kShortestTail = 1.6F;          // trunk radii behind the hips
constexpr float kTailStart = 0.6F;             // trunk radii behind the hips
constexpr int kWaySamples = 24;

float typical_length(const BodyTemplate& plan, PartKind kind) {
  const BodyTemplate::Piece* piece = plan.first(kind);
  return piece == nullptr || piece->optional ? 0 : Path(plan.typical(piece->part)).length();
}

template <class Score>
float best_share(float from, float to, Score score) {
  const int steps = std::max(static_cast<int>((to - from) / kShareStep), 0) + 1;
  const auto share = [&](int step) { return from + kShareStep * static_cast<float>(step); };
  return share(best_index(steps, [&](int step) { return score(share(step)); }));
}

// The head starts at a clear narrowing before the skull, or else behind the ears, or else a skull's length behind the
// snout.
float head_start(const Reading& reading, float chest) {
  const BodyAxis& axis = *reading.axis;
  const BodyAxis::Nape nape = axis.nape_beyond(chest);
  if (reading.plan->upright) {
    const float narrowest = best_share(chest, mix(chest, 1.F, 0.45F), [&](float share) { return -axis.radius(share); });
    const float skull = narrowest + kHeadAboveNape * axis.radius(narrowest) / axis.length();
    return nape.depth > kClearNape ? std::min(skull, mix(narrowest, 1.F, 0.12F)) : mix(chest, 1.F, 0.3F);
  }
  const auto girth = [&](float share) { return std::min(axis.radius(share), 0.75F * axis.thickness(share)); };
  const float thickest = girth(best_share(nape.depth > kClearNape ? nape.share : mix(chest, 1.F, 0.55F), 1, girth));
  float skull = 1;
  while (skull > chest && girth(skull) < kSkullThickness * thickest) skull -= kShareStep;
  float start = skull - kSkullLength * thickest / axis.length();
  if (nape.depth > kClearNape) return std::max(start, nape.share);
  for (int s = 0; s < count(reading.roles); ++s) {
    if (reading.roles[s].kind != PartKind::ear) continue;
    const float ears = axis.line.distance_nearest(reading.layout->sets[s].mean(&Limb::base)) / axis.length();
    start = ears - kHeadBehindEars * axis.radius(ears) / axis.length();
  }
  return start;
}

// The axis between two shares, raised towards the back by `lift` radii. The axis's own ends stay on the skin.
std::vector<Vec3> stretch_of(const Reading& reading, float from, float to, float lift) {
  std::vector<Vec3> points;
  for (int i = 0; i <= kWaySamples; ++i) {
    const float share = mix(from, to, static_cast<float>(i) / kWaySamples);
    const TrunkFrame trunk = trunk_frame_at(reading, share);
    points.push_back(trunk.centre + trunk.back * (lift * reading.axis->radius(share)));
  }
  return points;
}

// Moves the first point to `start`, and the others less and less.
void start_at(std::vector<Vec3>& points, Vec3 start) {
  const Vec3 shift = start - points.front();
  for (int i = 0; i < count(points); ++i) points[i] += shift * square(1 - static_cast<float>(i) / kWaySamples);
}

std::vector<Vec3> evenly(const Path& way, int bones) {
  std::vector<Vec3> guides;
  for (int g = 0; g <= bones; ++g) guides.push_back(way.at_share(static_cast<float>(g) / static_cast<float>(bones)));
  return guides;
}

// A template that is named keeps its own joints, unless the part is far longer than it foresaw.
int bone_count(int wanted, int usual, bool is_named) {
  return wanted < (is_named ? 2 * usual + 2 : usual) ? usual : wanted;
}

Part with_guides(Part part, std::vector<Vec3> guides) {
  part.labels = labels_for(part, count(guides));
  part.guides = std::move(guides);
  return part;
}

// The top of an upright head, whichever of nose, hat or hair the axis ran to.
Vec3 crown_of(const BodySurface& body, const Reading& reading, Vec3 joint, float head) {
  Vec3 middle(0);
  float area = 1e-30F;
  for (int p = 0; p < body.patch_count(); ++p) {
    const Patch& patch = body.graph.patches[p];
    if (reading.layout->set_of[p] >= 0 || reading.axis->shares[p] < head) continue;
    middle += (patch.position - joint) * (patch.area * patch.thickness);
    area += patch.area * patch.thickness;
  }
  const Vec3 rise = middle / area;
  const Vec3 along = unit_or(joint - reading.axis->at(head - 0.3F), reading.up);
  const Vec3 upward = unit_or(along + unit_or(rise, along), along);
  const float top = std::max(dot(reading.axis->at(1) - joint, upward), 1.5F * length(rise));
  return joint + upward * std::max(std::min(2 * length(rise), top), body.graph.spacing);
}

// The end of a muzzle or a beak, which the axis may have passed on its way to a crest or the crown.
Vec3 snout_of(const BodySurface& body, const Reading& reading, Vec3 joint, float head) {
  const Vec3 end = reading.axis->at(1);
  const auto reach = [&](Vec3 place) {
    return distance(place, joint) + dot(place - joint, reading.forward()) -
           2 * std::abs(dot(place - end, reading.left));
  };
  Vec3 snout = end;
  for (int p = 0; p < body.patch_count() && !reading.layout->radial; ++p) {
    const bool is_on_head =
        reading.layout->set_of[p] < 0 && reading.axis->shares[p] > head && !body.graph.patches[p].hidden;
    if (is_on_head && reach(body.position(p)) > reach(snout)) snout = body.position(p);
  }
  return snout;
}

}  // namespace

Stations find_stations(const Reading& reading, std::span<const Part> limbs) {
  const BodyAxis& axis = *reading.axis;
  const BodyTemplate& plan = *reading.plan;
  const float tail = typical_length(plan, PartKind::tail);
  const float spine = typical_length(plan, PartKind::spine);
  const float whole = tail + spine + typical_length(plan, PartKind::neck);
  float hips = kInfinity;
  float shoulders = -kInfinity;
  Box hip_joints;
  for (const Part& limb : limbs) {
    if (limb.parent != plan.pieces.front().part.id) continue;
    const Vec3 root = limb.guides[std::min(limb.ik_first, count(limb.guides) - 1)];
    const float share = axis.line.distance_nearest(root) / axis.length();
    if (limb.kind == PartKind::leg || limb.kind == PartKind::tentacle) hips = std::min(hips, share);
    if (limb.kind == PartKind::leg) hip_joints.add(root);
    if (limb.attach > 0) shoulders = std::max(shoulders, share);
  }
  Stations stations{.hips = std::isfinite(hips) ? std::min(hips, 0.75F) : tail / whole};
  if (std::isfinite(shoulders)) {
    stations.chest = shoulders + kNeckBeyondShoulders * axis.radius(shoulders) / axis.length();
  } else {
    const float usual = mix(stations.hips, 1.F, spine / (whole - tail));
    const float belly = best_share(stations.hips, usual, [&](float share) { return axis.radius(share); });
    stations.chest = best_share(belly, 0.95F, [&](float share) {
      return -std::abs(axis.radius(share) / axis.radius(belly) - kNarrowing) - 4 * std::abs(share - usual);
    });
  }
  if (const BodyAxis::Nape nape = axis.nape_beyond(mix(stations.hips, 1.F, 0.5F));
      nape.depth > kClearNape && nape.share > stations.chest - 0.15F)
    stations.chest = std::min(stations.chest, nape.share - axis.radius(nape.share) / axis.length() / 2);
  if (!std::isfinite(hips)) stations.hips = std::min(stations.hips, stations.chest - spine / whole / 2);
  stations.hips = std::max(stations.hips, 0.02F);
  stations.chest = std::clamp(stations.chest, mix(stations.hips, 1.F, 0.2F), mix(stations.hips, 1.F, 0.93F));
  stations.head =
      std::clamp(head_start(reading, stations.chest), mix(stations.chest, 1.F, 0.12F), mix(stations.chest, 1.F, 0.85F));
  if (plan.upright && !hip_joints.empty()) stations.pelvis = hip_joints.centre();
  return stations;
}

Part fit_spine(const BodySurface& body, const Reading& reading, const Stations& stations, bool is_named) {
  const BodyTemplate::Piece& piece = reading.plan->pieces.front();
  std::vector<Vec3> points = stretch_of(reading, stations.hips, stations.chest, piece.lift);
  if (stations.pelvis) start_at(points, *stations.pelvis);
  const Path way(points);
  const float radius = reading.axis->radius((stations.hips + stations.chest) / 2);
  return with_guides(piece.part, evenly(way, bone_count(bones_for(way, body.size, 2 * radius),
                                                        count(piece.part.guides) - 1, is_named)));
}

Part fit_neck(const BodySurface& body, const Reading& reading, const Stations& stations, Vec3 start, bool is_named) {
  const BodyTemplate::Piece& piece = *reading.plan->first(PartKind::neck);
  std::vector<Vec3> guides{start};
  if (const int usual = count(piece.part.guides) - 2; usual > 0) {
    std::vector<Vec3> points = stretch_of(reading, stations.chest, stations.head, piece.lift);
    start_at(points, start);
    const Path way(points);
    guides =
        evenly(way, bone_count(bones_for(way, body.size, 2 * reading.axis->radius(stations.head)), usual, is_named));
  }
  guides.push_back(reading.plan->upright ? crown_of(body, reading, guides.back(), stations.head)
                                         : snout_of(body, reading, guides.back(), stations.head));
  return with_guides(piece.part, std::move(guides));
}

std::optional<Part> fit_tail(const BodySurface& body, const Reading& reading, const Stations& stations, bool is_named) {
  const BodyAxis& axis = *reading.axis;
  const float radius = axis.radius(stations.hips + kShareStep) / axis.length();
  const bool stands_out = stations.hips > kShortestTail * (reading.plan->upright ? 1.5F : 1) * radius;
  const BodyTemplate::Piece* piece = reading.plan->first(PartKind::tail);
  const bool is_required = piece != nullptr && !piece->optional;
  const bool is_allowed = piece != nullptr || (!is_named && !reading.layout->radial);
  if (!is_required && !(stands_out && is_allowed)) return std::nullopt;
  const Part usual =
      piece != nullptr
          ? piece->part
          : Part{.id = "tail", .parent = reading.plan->pieces.front().part.id, .labels = {"tail_1", "tail_tip"}};
  const float start = stations.hips - std::min(kTailStart * radius, stations.hips / 2);
  std::vector<Vec3> points = stretch_of(reading, start, 0, piece != nullptr ? piece->lift : 0);
  start_at(points, stretch_of(reading, start, start, reading.plan->pieces.front().lift).front());
  const Path way(points);
  const int bones = bones_for(way, body.size, 1.5F * axis.radius(start / 2));
  return with_guides(
      usual, evenly(way, is_named || stands_out ? bone_count(bones, count(usual.labels) - 1, is_named) : bones));
}

}  // namespace pinion::fitting
