#include "core/operations/surface_constraints.h"

#include "core/schedule/evaluate.h"

namespace pinion {

SurfaceHit nearest_on_deformed(const Evaluation& now, int mesh, Vec3 place) {
  DeformedMesh& deformed = now.pose.scratch.mesh;
  deform(now, mesh, deformed);
  const std::vector<Triangle>& triangles = now.rig.meshes[mesh].deformer->split().triangles;
  SurfaceHit best;
  for (int t = 0; t < count(triangles); ++t) try_nearer(place, deformed.positions, triangles, t, best);
  return best;
}

Dependencies NearestSurfaceConstraint::dependencies(const Rig& rig) const {
  Dependencies uses = base_dependencies(rig);
  append(uses.reads_worlds, rig.meshes[mesh].joints);
  append(uses.reads_channels, rig.meshes[mesh].morph_channels);
  return uses;
}

void NearestSurfaceConstraint::run(const Evaluation& now) const {
  const Transform here = decompose(now.world_so_far(node));
  const SurfaceHit hit = nearest_on_deformed(now, mesh, here.translation);
  if (hit.point.triangle < 0) return;
  if (kind == Kind::geometry) {
    move_to(now, hit.position);
    return;
  }
  const Vec3 normal =
      hit.point.interpolate(now.pose.scratch.mesh.normals, now.rig.meshes[mesh].deformer->split().triangles);
  turn_to(now, rotation_between(here.rotation * aim_axis, normal) * here.rotation);
}

Dependencies SurfacePin::dependencies(const Rig& rig) const {
  Dependencies uses = base_dependencies(rig);
  const RigMesh& skin = rig.meshes[mesh];
  for (const int vertex : skin.deformer->split().triangles[point.triangle]) {
    for (const Influence& each : used(skin.deformer->weights_of(vertex)))
      uses.reads_worlds.push_back(skin.joints[each.joint]);
  }
  append(uses.reads_channels, skin.morph_channels);
  return uses;
}

Transform SurfacePin::sample(const Evaluation& now) const {
  prepare_deformation(now, mesh);  // joints that are not posed yet leave stale entries, which the triangle never reads
  const Deformer& deformer = *now.rig.meshes[mesh].deformer;
  Mat3 positions, normals;
  for (int k = 0; k < 3; ++k) {
    std::tie(positions[k], normals[k]) = deformer.position_and_normal(
        deformer.split().triangles[point.triangle][k], now.pose.scratch.palette, now.pose.scratch.numbers);
  }
  const Vec3 normal = unit_or(normals * point.barycentric, kY);
  return {positions * point.barycentric, look_along(flattened(positions[1] - positions[0], normal), normal)};
}

void SurfacePin::run(const Evaluation& now) const {
  const Transform place = offset_by(sample(now), offset);
  move_to(now, place.translation);
  turn_to(now, place.rotation);
}

}  // namespace pinion
