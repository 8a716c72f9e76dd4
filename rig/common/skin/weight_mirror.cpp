#include "rig/common/skin/weight_mirror.h"

#include "core/mesh/topology.h"
#include "core/parallel.h"

namespace pinion {

std::vector<int> twin_joints(std::span<const Bone> bones, int joint_count, const Plane& plane) {
  struct Ends {
    Vec3 start{0};
    Vec3 end_sum{0};
    float bones = 0;
  };
  std::vector<Ends> ends(joint_count);
  Box box;
  for (const Bone& bone : bones) {
    ends[bone.joint] = {bone.start, ends[bone.joint].end_sum + bone.end, ends[bone.joint].bones + 1};
    box.add(bone.start);
  }
  std::vector<int> twins(joint_count);
  for (int joint = 0; joint < joint_count; ++joint) {
    const auto gap = [&](int other) {
      const Ends &a = ends[joint], &b = ends[other];
      if (a.bones == 0 || b.bones == 0) return other == joint ? 0 : kInfinity;
      return distance(plane.mirror(a.start), b.start) +
             0.3F * distance(plane.mirror(a.end_sum / a.bones), b.end_sum / b.bones);
    };
    twins[joint] =
        best_index(joint_count, [&](int other) { return -gap(other) + (other == joint ? 1e-5F * box.diagonal() : 0); });
    if (gap(twins[joint]) > 0.01F * box.diagonal()) twins[joint] = -1;
  }
  return twins;
}

void add_weights_at(WeightSum& sum, const TriangleMesh& mesh, const Weights& weights, const SurfacePoint& point,
                    std::span<const int> joint_map) {
  for (int k = 0; k < 3; ++k) {
    for (const auto& [joint, weight] : used(weights[mesh.triangles[point.triangle][k]])) {
      if (point.barycentric[k] > 1e-3F)
        sum.add(joint_map[joint] < 0 ? joint : joint_map[joint], weight * point.barycentric[k]);
    }
  }
}

void symmetrise(const SurfaceQuery& surface, const Plane& plane, std::span<const int> twins, Weights& weights) {
  const TriangleMesh& mesh = surface.mesh();
  const float within = 5e-4F * bounds_of(mesh.positions).diagonal();
  const Weights before = weights;
  parallel_ranges(count(weights), 1024, [&](int begin, int end) {
    WeightSum sum;
    for (int v = begin; v < end; ++v) {
      // Where pieces overlap, the twin is on the piece that has this vertex's main joint.
      const int wanted = twins[before[v][0].joint];
      const auto has_it = [&](int t) {
        return std::ranges::any_of(mesh.triangles[t],
                                   [&](int corner) { return wanted >= 0 && weight_of(before[corner], wanted) > 0; });
      };
      const std::optional<SurfaceHit> twin = surface.nearest(plane.mirror(mesh.positions[v]), within, std::ref(has_it));
      // A joint with no twin would be carried over to the wrong side.
      const auto lacks_twin = [&](int vertex) {
        return std::ranges::any_of(used(before[vertex]), [&](const Influence& each) { return twins[each.joint] < 0; });
      };
      if (!twin || lacks_twin(v) || std::ranges::any_of(mesh.triangles[twin->point.triangle], lacks_twin)) continue;
      sum.add(before[v], 1);
      add_weights_at(sum, mesh, before, twin->point, twins);
      weights[v] = sum.take(kMaxInfluences, true);
    }
  });
}

}  // namespace pinion
