#include "viewport/part_colours.h"

namespace pinion {
namespace {

// In the order of `PartKind`. None is near the pink of doubt.
constexpr std::array<Vec3, kPartNames.size()> kRoleColours{{
    {0.45F, 0.45F, 0.42F},  // spine
    {0.7F, 0.55F, 0.12F},   // neck
    {0.38F, 0.22F, 0.1F},   // tail
    {0.75F, 0.24F, 0.06F},  // arm
    {0.12F, 0.48F, 0.14F},  // leg
    {0.1F, 0.28F, 0.7F},    // wing
    {0.6F, 0.62F, 0.5F},    // digit
    {0.4F, 0.55F, 0.1F},    // antenna
    {0.55F, 0.1F, 0.08F},   // jaw
    {0.8F, 0.8F, 0.8F},     // eye
    {0.06F, 0.5F, 0.55F},   // fin
    {0.2F, 0.18F, 0.6F},    // tentacle
    {0.4F, 0.55F, 0.1F},    // ear
    {0.1F, 0.1F, 0.12F},    // prop
}};
constexpr std::array kPartShades{1.F, 0.55F, 0.8F};
constexpr Vec4 kNoPartColour{0.25F, 0.25F, 0.25F, 1};

}  // namespace

Vec4 colour_of(const Body& body, const Part& part) {
  if (part.doubtful) return kDoubtfulColour;
  const auto earlier =
      std::count_if(body.parts.data(), &part, [&](const Part& other) { return other.kind == part.kind; });
  return {kRoleColours[static_cast<int>(part.kind)] * kPartShades[earlier % count(kPartShades)], 1};
}

std::vector<Vec4> part_colours(const Scene& scene, int mesh, const Body& body) {
  std::map<int, Vec4> by_node;
  for (const Part& part : body.parts) {
    for (int g = 0; g + 1 < count(part.guides); ++g)
      by_node[scene.node(joint_id(body, part, g))] = colour_of(body, part);
  }
  std::vector<Vec4> by_joint;
  for (int node : scene.rig().meshes[mesh].joints) {
    while (node >= 0 && !by_node.contains(node)) node = scene.rig().nodes[node].parent;
    by_joint.push_back(node >= 0 ? by_node[node] : kNoPartColour);
  }
  const Deformer& deformer = *scene.rig().meshes[mesh].deformer;
  std::vector<Vec4> colours(deformer.split().positions.size(), Vec4(0));
  for (int v = 0; v < count(colours); ++v) {
    for (const auto& [joint, weight] : used(deformer.weights_of(v))) colours[v] += by_joint[joint] * weight;
  }
  return colours;
}

}  // namespace pinion
