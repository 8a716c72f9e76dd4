#include "rig/common/skin/jaw_weights.h"

namespace pinion {
namespace {

constexpr float kUprightHead = 1;         // radians between the head's bone and the jaw's
constexpr float kMouthAboveChin = 0.28F;  // jaw lengths
constexpr float kLipFade = 0.05F;         // jaw lengths, each way
constexpr float kCheekFade = 0.25F;       // at the hinge, where no cleft parts the skin

void move_weight(VertexWeights& weights, int from, int to, float share) {
  WeightSum sum;
  for (const auto& [joint, weight] : used(weights)) {
    const float moved = joint == from ? weight * share : 0;
    if (moved > 0) sum.add(to, moved);
    if (weight > moved) sum.add(joint, weight - moved);
  }
  weights = sum.take();
}

}  // namespace

void keep_jaw_below_mouth(const Body& body, MeshItem& mesh) {
  for (const Part& jaw : body.parts) {
    const Part* neck = jaw.kind == PartKind::jaw ? find_by_id(body.parts, jaw.parent) : nullptr;
    if (neck == nullptr) continue;
    const int head = std::min(jaw.attach, count(neck->guides) - 2);
    const Vec3 skull = unit_or(neck->guides[head + 1] - neck->guides[head], kY);
    const Vec3 hinge = jaw.guides.front();
    const float length = distance(hinge, jaw.guides.back());
    const int from = index_of(mesh.skin.joints, joint_id(body, jaw, 0));
    const int to = index_of(mesh.skin.joints, joint_id(body, *neck, head));
    if (from < 0 || to < 0 || !(length > 0) || angle_between(skull, jaw.guides.back() - hinge) < kUprightHead) continue;
    const Vec3 mouth = jaw.guides.back() + skull * (kMouthAboveChin * length);
    for (int v = 0; v < count(mesh.mesh->positions); ++v) {
      const bool is_painted = !mesh.skin.painted->empty() && (*mesh.skin.painted)[v] != 0;
      if (is_painted || weight_of((*mesh.skin.weights)[v], from) == 0) continue;
      const Vec3 place = mesh.mesh->positions[v];
      const float along = share_along(place, hinge, mouth);
      const float fade = length * mix(kCheekFade, kLipFade, along);
      move_weight(mesh.skin.weights.edit()[v], from, to,
                  smoothstep(-fade, fade, dot(place - mix(hinge, mouth, along), skull)));
    }
  }
}

}  // namespace pinion
