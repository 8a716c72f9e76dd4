#include "rig/common/anatomy/shape/reading_parts.h"

#include "rig/common/anatomy/chains.h"
#include "rig/common/anatomy/shape/digits.h"
#include "rig/common/anatomy/shape/face_guides.h"
#include "rig/common/anatomy/shape/part_plans.h"
#include "rig/common/anatomy/shape/trunk_guides.h"
#include "rig/common/anatomy/shape/wing_guides.h"

namespace pinion::fitting {
namespace {

constexpr float kShortestBone = 0.05F;  // spacings

Part on_side(const Part& part, Side side) {
  return part.side == side || part.side == Side::centre ? part : mirrored_part(part, {});
}

std::vector<PartPlan> digit_plans(const BodyTemplate& plan, const Part& limb) {
  std::vector<PartPlan> digits;
  for (const BodyTemplate::Piece& piece : plan.pieces) {
    if (piece.part.kind == PartKind::digit && piece.part.parent == limb.id) digits.push_back(plan_of(plan, piece));
  }
  return digits;
}

// Names the fingers in the template's order across the hand, and ends the hand's bone at their knuckles.
std::vector<Part> fit_fingers(const BodySurface& body, const Reading& reading, const Limb& limb, Part& hand,
                              std::span<const PartPlan> plans) {
  const int wrist = std::min(plans[0].piece.part.attach, count(hand.guides) - 2);
  std::vector<std::vector<Vec3>> lines = find_digits(body, limb, hand.guides[wrist]);
  if (count(lines) < 2) return {};
  lines.resize(std::min(lines.size(), plans.size()));
  Vec3 across(0);
  Vec3 knuckles(0);
  for (const std::vector<Vec3>& a : lines) {
    for (const std::vector<Vec3>& b : lines) {
      if (distance(a.front(), b.front()) > length(across)) across = a.front() - b.front();
    }
    knuckles += a.front() / static_cast<float>(count(lines));
  }
  const auto place_across = [&](const std::vector<Vec3>& line) { return dot(line.front() + line.back(), across); };
  std::ranges::sort(lines, {}, place_across);
  const Vec3 usual = plans[lines.size() - 1].typical.back() - plans[0].typical.back();
  const Vec3 expected = Mat3(reading.left * sign_of(hand.side), reading.up, reading.forward()) * usual;
  // However a hand is turned, its thumb starts nearest to the wrist.
  const auto from_wrist = [&](const std::vector<Vec3>& line) { return distance(line.front(), hand.guides[wrist]); };
  const bool is_reversed =
      hand.kind == PartKind::arm ? from_wrist(lines.back()) < from_wrist(lines.front()) : dot(across, expected) < 0;
  if (is_reversed) std::ranges::reverse(lines);
  std::vector<Part> fingers;
  for (int d = 0; d < count(lines); ++d) {
    fingers.push_back(on_side(plans[d].piece.part, hand.side));
    fingers.back().guides = guides_along(Path(lines[d]), shares_along(plans[d].typical));
  }
  if (hand.kind == PartKind::arm) hand.guides.back() = knuckles;
  return fingers;
}

// The limb's part, followed by its ribs or fingers.
std::vector<Part> fit_limb(const BodySurface& body, const Reading& reading, const LimbSet& set, const Limb& limb,
                           const PartPlan& plan, Side side) {
  Part part = on_side(plan.piece.part, side);
  const std::vector<PartPlan> digits = digit_plans(*reading.plan, on_side(plan.piece.part, Side::left));
  std::vector<Part> parts;
  part.guides.clear();
  if (plan.piece.fan) {
    const WingChords chords(body, reading, limb);
    part.guides = chords.arm(plan);
    for (const PartPlan& rib : digits) {
      if (part.guides.empty()) break;
      parts.push_back(on_side(rib.piece.part, side));
      parts.back().guides = chords.rib(rib, plan, part.guides);
    }
  }
  if (part.guides.empty()) {
    part.guides = limb_guides(body, reading, set, limb, plan);
    if (!digits.empty() && !plan.piece.fan) parts = fit_fingers(body, reading, limb, part, digits);
  }
  part.labels = labels_for(part, count(part.guides));
  parts.insert(parts.begin(), std::move(part));
  return parts;
}

std::vector<Part> fit_set(const BodySurface& body, const Reading& reading, const LimbSet& set, const PartPlan& plan) {
  if (count(set.limbs) == 1) return fit_limb(body, reading, set, set.limbs[0], plan, plan.piece.part.side);
  const int left = dot(reading.left, reading.layout->plane.normal) > 0 ? 0 : 1;
  std::vector<Part> parts = fit_limb(body, reading, set, set.limbs[left], plan, Side::left);
  const std::vector<Part> right = fit_limb(body, reading, set, set.limbs[1 - left], plan, Side::right);
  if (!reading.layout->symmetric) {
    append(parts, right);
    return parts;
  }
  // The two sides were measured apart, so their mean is the steadier.
  const Plane& plane = reading.layout->plane;
  for (int g = 0;
       g < count(parts[0].guides) && parts[0].guides.size() == right[0].guides.size() && parts.size() == right.size();
       ++g)
    parts[0].guides[g] = mix(parts[0].guides[g], plane.mirror(right[0].guides[g]), 0.5F);
  for (const Part& part : std::vector(parts)) parts.push_back(mirrored_part(part, plane));
  return parts;
}

// The typical creature's guides, in this one's box.
std::vector<Vec3> placed_as_typical(const BodySurface& body, const Reading& reading, std::vector<Vec3> guides) {
  const Mat3 axes(reading.left, reading.up, reading.forward());
  Box box;
  for (const Patch& patch : body.graph.patches) box.add(patch.position * axes);
  if (reading.layout->symmetric) box.add(reading.layout->plane.mirror(axes * box.low) * axes);
  for (Vec3& guide : guides)
    guide = axes * (box.centre() + box.extent() * Vec3(guide.x / 2, guide.y - 0.5F, guide.z / 2));
  return guides;
}

std::vector<Side> sides_of(const Part& part) {
  return part.side == Side::centre ? std::vector{Side::centre} : std::vector{Side::left, Side::right};
}

// The face, and the limbs of the template that no set took.
void add_unmatched_pieces(const BodySurface& body, const Reading& reading, const Stations& stations, bool is_named,
                          std::vector<Part>& parts) {
  const BodyTemplate& plan = *reading.plan;
  const std::vector<Vec3> neck = parts[1].guides;
  const HeadBone head{neck.end()[-2], neck.back(), count(neck) > 2 ? stations.head : stations.chest};
  for (const BodyTemplate::Piece& piece : plan.pieces) {
    for (const Side side : sides_of(piece.part)) {
      Part part = on_side(piece.part, side);
      if (find_by_id(parts, part.id) != nullptr || find_by_id(parts, part.parent) == nullptr) continue;
      if (part.kind == PartKind::tentacle && reading.layout->radial) continue;
      const std::vector<Vec3> typical = std::exchange(part.guides, {});
      if (part.kind == PartKind::jaw) part.guides = jaw_guides(body, reading, head);
      if (part.kind == PartKind::eye) part.guides = eye_guides(body, reading, head, sign_of(side));
      if (!part.guides.empty()) part.guides = guides_along(Path(part.guides), shares_along(typical));
      if (part.guides.empty() && !piece.optional && (is_named || piece.fan)) {
        part.guides = piece.fan ? folded_wing_guides(body, reading, plan_of(plan, piece), sign_of(side), stations.hips,
                                                     stations.chest)
                                : placed_as_typical(body, reading, typical);
        part.doubtful = true;
      }
      if (part.guides.empty() && !piece.optional && is_limb_piece(plan, piece) && part.kind != PartKind::ear)
        parts[0].doubtful = true;
      if (!part.guides.empty()) parts.push_back(std::move(part));
    }
  }
}

// Joints are counted in the template's parents, which may have grown. A limb keeps its share of the way along one.
void reattach(const BodyTemplate& plan, std::vector<Part>& parts) {
  for (Part& part : parts) {
    const auto usual = std::ranges::find(plan.pieces, part.parent, [](const auto& piece) { return piece.part.id; });
    if (usual == plan.pieces.end() || usual->part.kind > PartKind::tail) continue;
    const int was = count(usual->part.guides) - 2;
    const int is = count(find_by_id(parts, part.parent)->guides) - 2;
    part.attach = part.attach >= was ? is : part.attach * is / was;
  }
}

// As the template lists them, with each right part after its left, and further limbs last.
void sort_as_template(const BodyTemplate& plan, std::vector<Part>& parts) {
  std::ranges::stable_sort(parts, {}, [&](const Part& part) {
    const Id left = on_side(part, Side::left).id;
    const auto piece = std::ranges::find(plan.pieces, left, [](const auto& each) { return each.part.id; });
    return piece - plan.pieces.begin();
  });
}

void tidy_guides(const BodySurface& body, const Reading& reading, Part& part) {
  const Plane& plane = reading.layout->plane;
  for (int g = 0; g < count(part.guides); ++g) {
    Vec3& guide = part.guides[g];
    if (reading.layout->symmetric && part.side == Side::centre) guide -= plane.normal * plane.height(guide);
    const float shortest = kShortestBone * body.graph.spacing;
    if (g > 0 && !(distance(guide, part.guides[g - 1]) >= shortest))
      guide = part.guides[g - 1] + reading.forward() * shortest;
  }
}

}  // namespace

std::vector<Part> parts_of(const BodySurface& body, const Reading& reading, const Doubts& doubts, bool is_named) {
  const BodyTemplate& plan = *reading.plan;
  const std::vector<std::optional<PartPlan>> plans = plan_parts(reading);
  std::vector<Part> limbs;
  for (int s = 0; s < count(plans); ++s) {
    if (!plans[s]) continue;
    for (Part& part : fit_set(body, reading, reading.layout->sets[s], *plans[s])) {
      part.doubtful = doubts.sets[s] && part.kind != PartKind::digit;
      limbs.push_back(std::move(part));
    }
  }
  const Stations stations = find_stations(reading, limbs);
  std::vector<Part> parts{fit_spine(body, reading, stations, is_named)};
  parts.push_back(fit_neck(body, reading, stations, parts[0].guides.back(), is_named));
  parts[0].doubtful = doubts.trunk;
  parts[1].doubtful = doubts.head;
  if (std::optional<Part> tail = fit_tail(body, reading, stations, is_named)) parts.push_back(std::move(*tail));
  append(parts, limbs);
  add_unmatched_pieces(body, reading, stations, is_named, parts);
  // A limb whose parent in the template was not found grows on the spine.
  for (Part& part : parts) {
    if (!part.parent.empty() && find_by_id(parts, part.parent) == nullptr) part.parent = parts[0].id;
    tidy_guides(body, reading, part);
  }
  reattach(plan, parts);
  sort_as_template(plan, parts);
  return parts;
}

}  // namespace pinion::fitting
