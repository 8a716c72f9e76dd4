#include "rig/wing/feather_faults.h"

#include <set>

#include "core/mesh/surface_query.h"
#include "core/parallel.h"
#include "core/progress.h"
#include "rig/framework/scene/playback.h"
#include "rig/framework/scene/rest_shape.h"

namespace pinion {
namespace {

constexpr float kQuillShare = 0.1F;

struct Face {
  std::array<Vec3, 3> corners;
  Box box;
};

bool overlap(const Box& a, const Box& b) {
  return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.z <= b.high.z && b.low.z <= a.high.z &&
         a.low.y <= b.high.y && b.low.y <= a.high.y;
}

bool edge_passes_through(const Face& edges, const Face& face) {
  const glm::dvec3 a(face.corners[0]), u = glm::dvec3(face.corners[1]) - a, v = glm::dvec3(face.corners[2]) - a,
                                       normal = cross(u, v);
  for (int k = 0; k < 3; ++k) {
    const glm::dvec3 from = glm::dvec3(edges.corners[k]) - a, to = glm::dvec3(edges.corners[(k + 1) % 3]) - a;
    const double before = dot(from, normal), after = dot(to, normal);
    if (before * after >= 0) continue;
    const glm::dvec3 point = mix(from, to, before / (before - after));
    const double along_u = dot(cross(point, v), normal), along_v = dot(cross(u, point), normal);
    if (along_u >= 0 && along_v >= 0 && along_u + along_v <= dot(normal, normal)) return true;
  }
  return false;
}

}  // namespace

FeatherFaults::FeatherFaults(const Scene& scene) : body_(scene.meshes.size()), size_(scene.size()) {
  const auto parent_of = [&](int node) { return scene.rig().nodes[node].parent; };
  // The arms are the joints that carry a wing's feathers, and all below them.
  std::vector<bool> on_arm(scene.nodes.size());
  for (int n = 0; n < count(on_arm); ++n) {
    if (scene.nodes[n].feather && scene.nodes[parent_of(n)].side != Side::centre) on_arm[parent_of(n)] = true;
  }
  for (int n = 0; n < count(on_arm); ++n) on_arm[n] = on_arm[n] || (parent_of(n) >= 0 && on_arm[parent_of(n)]);
  std::map<int, int> places;
  for (int m = 0; m < count(scene.meshes); ++m) {
    const RigMesh& mesh = scene.rig().meshes[m];
    const auto arm_share = [&](int v) {
      float sum = 0;
      for (const auto& [joint, weight] : used(mesh.deformer->weights_of(v)))
        sum += on_arm[mesh.joints[joint]] ? weight : 0;
      return sum;
    };
    for (const Triangle& triangle : mesh.deformer->split().triangles) {
      int joint = mesh.joints[mesh.deformer->weights_of(triangle[0])[0].joint];
      if (!scene.nodes[joint].feather) {
        if (std::ranges::all_of(triangle, [&](int v) { return arm_share(v) < 0.05F; })) body_[m].push_back(triangle);
        continue;
      }
      if (scene.nodes[parent_of(joint)].feather) joint = parent_of(joint);
      if (places.try_emplace(joint, count(feathers_)).second) feathers_.push_back({joint, m});
      feathers_[places[joint]].vanes.push_back(triangle);
    }
  }
  for (Feather& feather : feathers_) {
    const std::vector<Vec3>& positions = scene.rig().meshes[feather.mesh].deformer->split().positions;
    const auto reach = [&](const Triangle& t) {
      return distance((positions[t[0]] + positions[t[1]] + positions[t[2]]) / 3.F,
                      origin_of(scene.rest_worlds[feather.joint]));
    };
    const float longest = reach(std::ranges::max(feather.vanes, {}, reach));
    std::erase_if(feather.vanes, [&](const Triangle& triangle) { return reach(triangle) <= kQuillShare * longest; });
  }
}

TriangleMesh FeatherFaults::body(std::span<const DeformedMesh> meshes) const {
  TriangleMesh surface;
  for (int m = 0; m < count(body_); ++m) {
    if (!body_[m].empty()) surface.add(meshes[m].positions, body_[m]);
  }
  return surface;
}

std::vector<std::array<int, 2>> FeatherFaults::crossing(std::span<const DeformedMesh> meshes) const {
  const int size = count(feathers_);
  std::vector<std::vector<Face>> faces(size);
  std::vector<Box> boxes(size);
  for (int f = 0; f < size; ++f) {
    const std::vector<Vec3>& positions = meshes[feathers_[f].mesh].positions;
    for (const Triangle& triangle : feathers_[f].vanes) {
      Face& face =
          faces[f].emplace_back(Face{{positions[triangle[0]], positions[triangle[1]], positions[triangle[2]]}});
      for (const Vec3 corner : face.corners) {
        face.box.add(corner);
        boxes[f].add(corner);
      }
    }
  }
  std::vector<std::vector<std::array<int, 2>>> found(size);
  parallel_each(size, 8, [&](int a) {
    std::vector<const Face*> near;
    for (int b = 0; b < a; ++b) {
      if (!overlap(boxes[a], boxes[b])) continue;
      near.clear();
      for (const Face& face : faces[b]) {
        if (overlap(face.box, boxes[a])) near.push_back(&face);
      }
      const auto crosses = [&](const Face& face) {
        return overlap(face.box, boxes[b]) && std::ranges::any_of(near, [&](const Face* other) {
                 return overlap(face.box, other->box) &&
                        (edge_passes_through(face, *other) || edge_passes_through(*other, face));
               });
      };
      if (std::ranges::any_of(faces[a], crosses)) found[a].push_back({b, a});
    }
  });
  std::vector<std::array<int, 2>> pairs;
  for (const auto& some : found) append(pairs, some);
  return pairs;
}

// A vertex is inside if it is shut in on every side, whichever way the faces point and whatever holes there are.
std::vector<int> FeatherFaults::inside_body(std::span<const DeformedMesh> meshes) const {
  const SurfaceQuery surface(body(meshes));
  const Box box = bounds_of(surface.mesh().positions);
  const auto shut_in = [&](Vec3 place) {
    if (!overlap(box, {place, place})) return false;
    for (const Vec3 axis : {kY, kX, kZ, normalize(Vec3(1, 1, 0)), normalize(Vec3(1, -1, 0))}) {
      if (!surface.cast({place, axis}, 1e-5F * size_) || !surface.cast({place, -axis}, 1e-5F * size_)) return false;
    }
    return true;
  };
  std::vector<int> inside;
  for (int f = 0; f < count(feathers_); ++f) {
    const std::vector<Vec3>& positions = meshes[feathers_[f].mesh].positions;
    const auto is_inside = [&](const Triangle& t) {
      return shut_in((positions[t[0]] + positions[t[1]] + positions[t[2]]) / 3.F);
    };
    if (std::ranges::any_of(feathers_[f].vanes, is_inside)) inside.push_back(f);
  }
  return inside;
}

// Each fault is named once, at the first moment that shows it.
void check_feathers(const Document& document, const Scene& scene, std::vector<Finding>& findings) {
  const FeatherFaults faults(scene);
  if (faults.feathers().empty()) return;
  const auto name_of = [&](int feather) { return scene.nodes[faults.feathers()[feather].joint].name; };
  std::vector<Clip> clips = all_clips(document, scene);
  clips.insert(clips.begin(), Clip{.seconds = 0});
  std::set<std::array<int, 2>> named;
  Pose pose;
  std::vector<DeformedMesh> meshes;
  for (int c = 0; c < count(clips); ++c) {
    const Playback playback(document, scene, clips[c]);
    for (const float seconds : frame_times(clips[c].seconds, Settings(document.settings).number("export.fps"))) {
      report_progress(static_cast<float>(c) / static_cast<float>(count(clips)));
      playback.pose_at(seconds, pose);
      deform_all(scene, pose, meshes);
      const std::string when =
          c == 0 ? "in the still pose" : fmt::format("in '{}' at {:.2f} s", clips[c].name, seconds);
      for (const auto [lower, upper] : faults.crossing(meshes)) {
        if (named.insert({lower, upper}).second)
          findings.push_back({"crossing", name_of(upper), fmt::format("passes through {} {}", name_of(lower), when)});
      }
      for (const int feather : faults.inside_body(meshes)) {
        if (named.insert({feather, -1}).second)
          findings.push_back({"inside_body", name_of(feather), "is inside the body " + when});
      }
    }
  }
}

}  // namespace pinion
