#include "rig/common/anatomy/legs.h"

#include "core/animation/path.h"
#include "rig/framework/scene/rest_shape.h"

namespace pinion {

SkinExtents measure_skin_extents(const Body& body, const Scene& scene) {
  constexpr int kMostSamples = 20'000;
  std::vector<Vec3> directions;
  for (const Vec3 level : {kX, -kX, kZ, -kZ}) append(directions, std::array{level, level - kY});
  directions.push_back(-kY);
  for (Vec3& direction : directions) direction = body.frame.rotation * direction;

  SkinExtents extents;
  for (const MeshItem& mesh : scene.meshes) {
    if (!contains(body.meshes, mesh.id) || mesh.skin.empty()) continue;
    const RestPlacement placement(mesh, scene);
    const int vertices = count(mesh.mesh->positions);
    for (int v = 0; v < vertices; v += 1 + vertices / kMostSamples) {
      const Id& joint = mesh.skin.joints[(*mesh.skin.weights)[v][0].joint];
      const Vec3 offset = placement.position(v) - origin_of(scene.rest_worlds[scene.node(joint)]);
      std::vector<Vec3>& outermost = extents.try_emplace(joint, directions.size(), offset).first->second;
      for (int d = 0; d < count(directions); ++d) {
        if (dot(offset - outermost[d], directions[d]) > 0) outermost[d] = offset;
      }
    }
  }
  return extents;
}

int first_bent_guide(const Part& leg) { return std::clamp(leg.ik_first, 0, std::max(count(leg.guides) - 3, 0)); }

bool is_sprawled(const Body& body) {
  float out = 0, down = 0;
  const std::vector<const Part*> legs = walking_legs(body);
  for (const Part* leg : legs) {
    const Vec3 run = conjugate(body.frame.rotation) * (leg->guides.back() - leg->guides[first_bent_guide(*leg)]);
    out += std::abs(run.x);
    down -= run.y;
  }
  return count(legs) >= 6 || out > 1.2F * down;
}

std::vector<const Part*> walking_legs(const Body& body) {
  std::vector<const Part*> legs;
  for (const Part& part : body.parts) {
    if (part.kind == PartKind::leg && count(part.guides) > 2) legs.push_back(&part);
  }
  return legs;
}

Id tip_id(const Body& body, const Part& leg) { return body_item(body, joint_name(leg, count(leg.guides) - 1)); }

int ankle_guide(const Body& body, const Part& leg) {
  const int first = first_bent_guide(leg), last = count(leg.guides) - 1;
  if (is_sprawled(body)) return last;
  const Vec3 up = body.frame.rotation * kY;
  const float total = Path(std::span(leg.guides).subspan(first)).length();
  for (int g = first + 2; g < last; ++g) {
    const bool is_low = std::abs(dot(leg.guides[g] - leg.guides[last], up)) < 0.15F * total;
    if (is_low || Path(std::span(leg.guides).subspan(g)).length() < 0.22F * total) return g;
  }
  return last;
}

}  // namespace pinion
