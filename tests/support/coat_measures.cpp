#include "tests/support/coat_measures.h"

namespace pinion::test {

std::vector<Placement> placed(const Snapshot& creature, const Cursor& cursor) {
  const Scene& scene = *creature.scene;
  const Playback playback = playback_at(creature.document, scene, cursor);
  Pose pose = playback.pose_at(cursor.seconds);
  const std::vector<DeformedMesh> meshes = deform_all(scene, pose);
  std::vector<Placement> feathers;
  place_coat(*scene.products.all<Coat>().at(0), scene, playback, cursor.seconds, pose, meshes, feathers);
  return feathers;
}

std::vector<Vec3> sockets_of(const Snapshot& creature, std::span<const Placement> rest, const Cursor& cursor) {
  const SurfaceQuery still(surface_of(creature));
  const TriangleMesh moved = surface_of(creature, cursor);
  std::vector<Vec3> sockets(rest.size());
  std::ranges::transform(rest, sockets.begin(), [&](const Placement& feather) {
    return still.nearest(feather.position)->point.interpolate(moved.positions, moved.triangles);
  });
  return sockets;
}

TriangleMesh exported_coat(const Snapshot& exported, const Cursor& cursor) {
  const Scene& scene = *exported.scene;
  const int mesh = scene.mesh(find_by_name(scene.meshes, "coat")->id);
  Pose pose = pose_of(exported, cursor);
  return {deform_all(scene, pose)[mesh].positions, scene.rig().meshes[mesh].deformer->split().triangles};
}

float share_sunk(const Snapshot& creature, const Cursor& cursor) {
  const SurfaceQuery still(surface_of(creature)), moved(surface_of(creature, cursor));
  const std::vector<Placement> rest = placed(creature), now = placed(creature, cursor);
  const auto normal_at_rest = [&](const SurfacePoint& point) {
    return unit_or(area_normal(still.mesh().positions, still.mesh().triangles[point.triangle]), kY);
  };
  float sunk = 0;
  for (int f = 0; f < count(now); ++f) {
    const Ray shaft{now[f].position, now[f].rotation * kZ};
    const std::optional<SurfaceHit> hit = moved.cast(shaft, 0.1F * now[f].size.z, now[f].size.z);
    if (!hit ||
        dot(area_normal(moved.mesh().positions, moved.mesh().triangles[hit->point.triangle]), shaft.direction) > 0)
      continue;
    const bool own_skin =
        distance(hit->point.interpolate(still.mesh().positions, still.mesh().triangles), rest[f].position) <
            1.2F * rest[f].size.z &&
        dot(normal_at_rest(hit->point), normal_at_rest(still.nearest(rest[f].position)->point)) > 0.5F;
    sunk += own_skin ? 1 : 0;
  }
  return sunk / static_cast<float>(count(now));
}

}  // namespace pinion::test
