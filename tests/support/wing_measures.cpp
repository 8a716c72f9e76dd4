#include "tests/support/wing_measures.h"

#include "core/mesh/surface_query.h"
#include "rig/framework/scene/playback.h"
#include "rig/wing/feather_faults.h"

namespace pinion::test {
namespace {

struct PosedBird {
  PosedBird(const Snapshot& bird, const Clip& clip, float seconds)
      : scene(*bird.scene),
        pose(Playback(bird.document, scene, clip).pose_at(seconds)),
        meshes(deform_all(scene, pose)),
        faults(scene) {
    const int left = scene.mesh("wing/feathers_L");
    wing.add(meshes[left].positions, scene.rig().meshes[left].deformer->split().triangles);
    for (const Triangle& triangle : wing.triangles) normal += area_normal(wing.positions, triangle);
    normal = normalize(normal);
    // The humerus is the joint that carries the innermost feathers.
    shoulder = origin_of(pose.world[scene.rig().nodes[scene.node("wing/feather/scapular_01_L/1")].parent]);
  }

  const Scene& scene;
  Pose pose;
  std::vector<DeformedMesh> meshes;
  FeatherFaults faults;
  TriangleMesh wing;
  Vec3 normal{0};
  Vec3 shoulder;
};

bool encloses(std::span<const Vec2> corners, Vec2 point) {
  bool inside = false;
  for (Vec2 a = corners.back(); const Vec2 b : corners) {
    if ((a.y > point.y) != (b.y > point.y) && point.x < mix(a.x, b.x, (point.y - a.y) / (b.y - a.y))) inside = !inside;
    a = b;
  }
  return inside;
}

}  // namespace

FoldedSize folded_size(const Snapshot& bird) {
  const PosedBird spread(bird, {}, 0), folded(bird, clip_named(bird.document, *bird.scene, "fold"), 100);
  float length = 0, thickness = 0;
  for (const Vec3 position : spread.wing.positions) length = std::max(length, distance(position, spread.shoulder));
  const SurfaceQuery wing(folded.wing);
  for (const Vec3 position : folded.wing.positions) {
    const auto top = wing.cast({position + folded.normal * length, -folded.normal}),
               bottom = wing.cast({position - folded.normal * length, folded.normal});
    if (top && bottom) thickness = std::max(thickness, distance(top->position, bottom->position));
  }
  const TriangleMesh body = spread.faults.body(spread.meshes);
  Box body_box;
  for (const Triangle& triangle : body.triangles) {
    for (const int v : triangle) body_box.add(body.positions[v]);
  }
  return {bounds_of(posed_surface(folded.scene, folded.meshes).positions).extent().x / body_box.extent().x,
          thickness / length};
}

Cover spread_cover(const Snapshot& bird) {
  constexpr int kGrid = 200;
  const PosedBird spread(bird, {}, 0);
  const Scene& scene = spread.scene;
  const Quat frame = look_along(flattened(kZ, spread.normal), spread.normal);
  const auto plan = [&](Vec3 point) { return Vec2(dot(point, frame * kX), dot(point, frame * kZ)); };
  const auto quill_of = [&](const std::string& role) { return scene.node("wing/feather/" + role + "_L/1"); };
  std::vector<Vec2> outline;
  // From the body along the trailing edge, and back along the leading edge.
  for (const auto& [group, first, step] : {std::tuple("humeral", 99, -1),
                                           {"tertial", 99, -1},
                                           {"secondary", 99, -1},
                                           {"primary", 1, 1},
                                           {"marginal_covert", 99, -1}}) {
    for (int number = first; number > 0 && number < 100; number += step) {
      const int joint = quill_of(fmt::format("{}_{:02}", group, number));
      if (joint < 0) continue;
      const Vec3 quill = origin_of(spread.pose.world[joint]), middle = origin_of(spread.pose.world[joint + 1]);
      const float reach = std::string(group) == "marginal_covert"         ? 0.05F
                          : std::string(group) == "primary" && number > 4 ? 0.55F
                                                                          : 0.95F;
      outline.push_back(plan(mix(quill, middle, 2 * reach)));
    }
  }
  TriangleMesh skin;
  for (int m = 0; m < count(scene.meshes); ++m) {
    if (!scene.meshes[m].name.starts_with("feathers"))
      skin.add(spread.meshes[m].positions, scene.rig().meshes[m].deformer->split().triangles);
  }
  const SurfaceQuery feathers(spread.wing), body(skin);
  const float body_edge = plan(spread.shoulder).x, far = scene.size();
  Box box;
  for (const Vec2 corner : outline) box.add({corner.x, 0, corner.y});
  float inside = 0, covered = 0, showing = 0;
  for (int cell = 0; cell < kGrid * kGrid; ++cell) {
    const Vec3 point = box.low + box.extent() * Vec3(cell % kGrid, 0, cell / kGrid) / static_cast<float>(kGrid);
    if (point.x < body_edge || !encloses(outline, {point.x, point.z})) continue;
    const Ray ray{frame * point + spread.normal * (dot(spread.shoulder, spread.normal) + far), -spread.normal};
    const auto feather = feathers.cast(ray), flesh = body.cast(ray);
    ++inside;
    covered += feather ? 1 : 0;
    showing += feather && flesh && flesh->distance < feather->distance ? 1 : 0;
  }
  return {covered / inside, showing / inside};
}

}  // namespace pinion::test
