#include "io/import/bvh_conventions.h"

namespace pinion {
namespace {

constexpr int kFramesJudged = 16;
constexpr int kFewestJoints = 8;       // fewer are no creature, and show nothing
constexpr float kOnTheFloor = 0.15F;   // of the skeleton's size: the lowest joint's height in most frames
constexpr float kLowestRoot = 0.25F;   // of the same: a floor lies well below the root
constexpr float kAlongOneAxis = 0.7F;  // of all the bones' length
constexpr float kUnlikeAnyFrame =
    1.05F;  // radians: the mean turn of a bone from rest. Lowering the arms gives half this

std::vector<Transform> bvh_rest(const RawScene& raw) {
  std::vector<Transform> locals(raw.nodes.size());
  std::ranges::transform(raw.nodes, locals.begin(), &RawScene::Node::local);
  return locals;
}

// The nodes' local transforms, `share` of the way through the motion.
std::vector<Transform> bvh_frame(const RawScene& raw, float share) {
  std::vector<Transform> locals = bvh_rest(raw);
  for (const RawScene::Track& track : raw.clips.front().tracks) {
    const Vec4 value = track.values[static_cast<int>(share * static_cast<float>(count(track.values) - 1))];
    if (track.path == RawScene::Track::Path::translation) locals[track.node].translation = value;
    if (track.path == RawScene::Track::Path::rotation)
      locals[track.node].rotation = normalize(Quat(value.w, value.x, value.y, value.z));
  }
  return locals;
}

std::vector<Vec3> bvh_places(const RawScene& raw, std::span<const Transform> locals) {
  std::vector<Mat4> worlds;
  std::vector<Vec3> places;
  for (int n = 0; n < count(locals); ++n) {
    const int parent = raw.nodes[n].parent;
    worlds.push_back((parent < 0 ? Mat4(1) : worlds[parent]) * to_matrix(locals[n]));
    places.push_back(origin_of(worlds.back()));
  }
  return places;
}

// The share of frames in which the skeleton stands on the plane where that coordinate is zero.
float standing_share(const RawScene& raw, int axis) {
  int standing = 0;
  for (int f = 0; f < kFramesJudged; ++f) {
    const std::vector<Vec3> places = bvh_places(raw, bvh_frame(raw, static_cast<float>(f) / (kFramesJudged - 1)));
    const Box box = bounds_of(places);
    const bool is_raised = std::max(places.front()[axis], box.centre()[axis]) > kLowestRoot * box.diagonal();
    if (is_raised && std::abs(box.low[axis]) < kOnTheFloor * box.diagonal()) ++standing;
  }
  return static_cast<float>(standing) / kFramesJudged;
}

bool rest_is_no_pose(const RawScene& raw) {
  const std::vector<Transform> rest = bvh_rest(raw);
  std::vector<Transform> first = bvh_frame(raw, 0);
  first.front() = rest.front();
  const std::vector<Vec3> at_rest = bvh_places(raw, rest);
  const std::vector<Vec3> posed = bvh_places(raw, first);
  Vec3 along_axes(0);
  float total = 0;
  float turn = 0;
  for (int n = 1; n < count(rest); ++n) {
    const int parent = std::max(raw.nodes[n].parent, 0);
    const Vec3 bone = at_rest[n] - at_rest[parent];
    if (bone == Vec3(0)) continue;
    total += length(bone);
    turn += length(bone) * angle_between(bone, posed[n] - posed[parent]);
    for (int axis = 0; axis < 3; ++axis)
      along_axes[axis] += std::abs(bone[axis]) > 0.99F * length(bone) ? length(bone) : 0;
  }
  return std::max({along_axes.x, along_axes.y, along_axes.z}) > kAlongOneAxis * total && turn > kUnlikeAnyFrame * total;
}

}  // namespace

void settle_bvh(RawScene& raw) {
  for (RawScene::Node& node : raw.nodes) std::ranges::replace(node.name, kSpaceInBvhName, ' ');
  if (raw.clips.empty() || count(raw.nodes) < kFewestJoints) return;
  if (standing_share(raw, 2) > standing_share(raw, 1) + 0.5F) raw.to_metres_y_up.rotation = angleAxis(-kPi / 2, kX);
  if (!rest_is_no_pose(raw)) return;
  const std::vector<Transform> first = bvh_frame(raw, 0);
  for (int n = 0; n < count(first); ++n) raw.nodes[n].local = first[n];
}

}  // namespace pinion
