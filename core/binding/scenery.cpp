#include "core/binding/scenery.h"

#include "core/mesh/surface_query.h"
#include "core/mesh/topology.h"

namespace pinion {
namespace {

// Shares of the skeleton's size.
constexpr float kNarrowestFloor = 0.25F;  // wider than a sole or a ski
constexpr float kFeetSinkBy = 0.02F;
constexpr float kLargestSpeck = 0.03F;
constexpr float kSpeckClearance = 0.05F;  // from the bones and the rest of the surface

bool is_floor(const Box& piece, const Box& joints) {
  const float size = joints.diagonal();
  return std::min(piece.extent().x, piece.extent().z) > kNarrowestFloor * size &&
         piece.high.y < std::min(joints.low.y + kFeetSinkBy * size, joints.centre().y - kFeetSinkBy * size);
}

bool is_near_a_bone(Vec3 place, std::span<const Bone> bones, float within) {
  return std::ranges::any_of(bones, [&](const Bone& bone) {
    return !bone.is_top && distance(place, nearest_on_segment(place, bone.start, bone.end)) < within;
  });
}

}  // namespace

std::vector<bool> find_scenery(const TriangleMesh& mesh, std::span<const Bone> bones) {
  const std::vector<int> pieces = Adjacency(count(mesh.positions), mesh.triangles).component_labels();
  std::vector<Box> boxes(label_count(pieces));
  std::vector<bool> is_scenery(mesh.positions.size());
  if (count(boxes) < 2) return is_scenery;
  for (int v = 0; v < count(pieces); ++v) boxes[pieces[v]].add(mesh.positions[v]);
  Box joints;
  for (const Bone& bone : bones) {
    joints.add(bone.start);
    if (!bone.open_ended) joints.add(bone.end);
  }

  const float size = joints.diagonal();
  const auto is_small = [&](int piece) { return boxes[piece].diagonal() <= kLargestSpeck * size; };
  TriangleMesh body{mesh.positions};
  for (const Triangle& triangle : mesh.triangles) {
    const int piece = pieces[triangle[0]];
    if (!is_small(piece) && !is_floor(boxes[piece], joints)) body.triangles.push_back(triangle);
  }
  if (body.triangles.empty()) return is_scenery;

  std::optional<SurfaceQuery> query;  // most meshes never need it
  std::vector<bool> dropped(boxes.size());
  for (int piece = 0; piece < count(boxes); ++piece) {
    const Vec3 place = boxes[piece].centre();
    dropped[piece] = is_floor(boxes[piece], joints);
    if (!is_small(piece) || is_near_a_bone(place, bones, kSpeckClearance * size)) continue;
    if (!query) query.emplace(body);
    dropped[piece] = !query->nearest(place, (kSpeckClearance + kLargestSpeck) * size);
  }
  for (int v = 0; v < count(pieces); ++v) is_scenery[v] = dropped[pieces[v]];
  return is_scenery;
}

}  // namespace pinion
