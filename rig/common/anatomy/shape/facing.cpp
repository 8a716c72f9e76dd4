#include "rig/common/anatomy/shape/facing.h"

namespace pinion::fitting {
namespace {

constexpr float kEndShare = 0.2F;            // of the axis
constexpr float kLargestEye = 0.25F;         // sizes, across its box
constexpr float kLeastEyeRoundness = 0.25F;  // its box's least side over its diagonal
constexpr float kLongestEar = 0.12F;         // sizes
constexpr float kFootShare = 0.3F;           // of a leg

float against(float support) { return (1 - std::clamp(support, -1.F, 1.F)) / 2; }

float contrast(float head, float tail) { return (head - tail) / std::max(head + tail, 1e-30F); }

// How far a foot reaches ahead of its ankle, from about -1 to 1.
float toes_ahead(const Limb& leg, Vec3 forward) {
  const auto centre = [&](float share) { return leg.protrusion->ring_at(share * leg.length).centre; };
  return 2.5F * dot(centre(0.05F) - centre(kFootShare), forward) / (kFootShare * leg.length);
}

Vec3 face_of(const BodySurface& body, const LimbLayout& layout, const BodyAxis& axis) {
  const float nape = std::min(axis.nape_beyond(0.3F).share, 1 - kEndShare);
  Vec4 skin(0, 0, 0, 1e-30F);
  Vec4 detail = skin;
  for (int p = 0; p < body.patch_count(); ++p) {
    const Patch& patch = body.graph.patches[p];
    const bool is_on_limb =
        layout.set_of[p] >= 0 && layout.sets[layout.set_of[p]].limbs[0].length > kLongestEar * body.size;
    if (axis.shares[p] < nape || is_on_limb) continue;
    const Vec4 place(patch.position - axis.at(1), 1);
    skin += place * patch.area;
    detail += place * static_cast<float>(patch.vertices);
  }
  return (Vec3(detail) / detail.w - Vec3(skin) / skin.w) / (axis.radius((nape + 1) / 2) + 1e-20F);
}

}  // namespace

bool is_eyeball(const BodySurface& body, int piece) {
  const Box& box = body.source.pieces[piece].box;
  const Vec3 extent = box.extent();
  return box.diagonal() < kLargestEye * body.size &&
         std::min({extent.x, extent.y, extent.z}) > kLeastEyeRoundness * box.diagonal() &&
         has_twin_piece(body.source.pieces, piece);
}

EndCues end_cues(const BodySurface& body, const LimbLayout& layout, const BodyAxis& axis) {
  std::array<float, 2> vertices{};
  std::array<float, 2> areas{};
  std::array<float, 2> eyes{};
  std::vector<bool> seen(body.source.pieces.size(), false);
  for (int p = 0; p < body.patch_count(); ++p) {
    const Patch& patch = body.graph.patches[p];
    const int end = axis.shares[p] > 0.5F ? 1 : 0;
    const bool is_on_limb =
        layout.set_of[p] >= 0 && layout.sets[layout.set_of[p]].limbs[0].length > kLongestEar * body.size;
    if (is_on_limb) continue;
    if (!seen[patch.piece] && is_eyeball(body, patch.piece)) eyes[end] += 1;
    seen[patch.piece] = true;
    if (std::abs(axis.shares[p] - 0.5F) < 0.5F - kEndShare) continue;
    vertices[end] += static_cast<float>(patch.vertices);
    areas[end] += patch.area;
  }
  std::array<float, 2> bulks{};
  for (const float share : {0.04F, 0.08F, 0.12F, 0.16F}) {
    bulks[0] += axis.thickness(share);
    bulks[1] += axis.thickness(1 - share);
  }
  // By the root of the area, since a thin tail needs as many vertices around it as a thick one.
  const auto detail = [&](int end) { return vertices[end] / std::sqrt(areas[end] + 1e-30F); };
  return {2 * contrast(detail(1), detail(0)), 2.5F * contrast(bulks[1], bulks[0]),
          (eyes[1] - eyes[0]) / std::max(eyes[0] + eyes[1], 2.F), face_of(body, layout, axis)};
}

Vec3 trunk_direction(const BodyAxis& axis) {
  constexpr int kSteps = 20;
  Vec3 sum(0);
  for (int i = 0; i < kSteps; ++i) {
    const float from = static_cast<float>(i) / kSteps;
    const float to = static_cast<float>(i + 1) / kSteps;
    sum += (axis.at(to) - axis.at(from)) * square(axis.radius((from + to) / 2) / axis.length());
  }
  return unit_or(sum, kZ);
}

Evidence facing_evidence(const Reading& reading, const EndCues& ends) {
  const BodyAxis& axis = *reading.axis;
  const Vec3 forward = reading.forward();
  const Vec3 along = trunk_direction(axis);
  float toes = 0;
  float leg_sets = 0;
  float sweep = 0;
  for (int s = 0; s < count(reading.roles); ++s) {
    const std::optional<PartKind> kind = reading.roles[s].kind;
    if (kind == PartKind::leg && !reading.plan->slender) {
      toes += reading.layout->sets[s].mean([&](const Limb& leg) { return toes_ahead(leg, forward); });
      leg_sets += 1;
    }
    if (kind == PartKind::fin || kind == PartKind::wing) sweep -= 2.5F * reading.traits[s].headward;
  }
  toes /= std::max(leg_sets, 1.F);
  // On an upright body, the head leans forwards and the tail trails behind.
  const Vec3 bend = axis.at(1) - axis.at(0.75F) + axis.at(0.15F) - axis.at(0);
  const float snout = square(dot(along, reading.up)) * dot(bend, forward) / (0.1F * axis.length());
  const float face = 4 * square(dot(along, reading.up)) * dot(ends.face, flattened(forward, along));
  const float rise = dot(axis.at(0.9F) - axis.at(0.1F), reading.up) / (0.25F * axis.length());
  const float convention = std::abs(forward.z) > 0.99F ? forward.z : 0;
  Evidence evidence;
  evidence.add(Clue::plain_head, against(ends.detail));
  evidence.add(Clue::odd_head_bulk, against(ends.bulk * (reading.plan->upright ? 1 : reading.plan->head_bulk)));
  evidence.add(Clue::eyes_behind, against(ends.eyes));
  evidence.add(Clue::low_head, against(rise));
  evidence.add(Clue::toes_behind, against(toes));
  evidence.add(Clue::swept_forwards, against(sweep));
  evidence.add(Clue::snout_behind, against(snout));
  evidence.add(Clue::face_behind, against(face));
  evidence.add(Clue::unusual_facing, against(convention));
  return evidence;
}

}  // namespace pinion::fitting
