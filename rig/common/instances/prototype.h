#pragma once

#include "rig/common/anatomy/legs.h"
#include "rig/framework/bake/baked_scene.h"
#include "rig/framework/scene/steps.h"

namespace pinion {

// One creature as the members of a crowd or a swarm share it: baked, so that wings, coats and controls cost nothing.
struct Prototype {
  Document source;  // the creature alone
  BakedScene baked;
  std::vector<int> parents;
  std::vector<Mat4> rest_worlds;
  std::map<Id, int> nodes;  // by the id that they have in the document
  Body body;                // with no parts if it has no skeleton
  SkinExtents extents;
  Box bounds;
  float scale = 1;          // that its root control was given
  int generated_idles = 0;  // so many of the last clips are a crowd's own, for a creature that has no idle

  int own_clips() const { return count(baked.clips) - generated_idles; }
  // The generated idle of the member with that seed; -1 if there are none.
  int generated_idle(std::uint64_t seed) const {
    return generated_idles == 0 ? -1 : own_clips() + static_cast<int>(seed % generated_idles);
  }
  int node(const Id& id) const { return nodes.contains(id) ? nodes.at(id) : -1; }
  // A mesh that is not skinned goes by its own node.
  std::span<const int> joints_of(int mesh) const {
    return baked.meshes[mesh].joints.empty() ? std::span(&baked.meshes[mesh].node, 1)
                                             : std::span(baked.meshes[mesh].joints);
  }
  Mat4 inverse_bind(int mesh, int joint) const {
    return baked.meshes[mesh].joints.empty() ? Mat4(1) : baked.meshes[mesh].inverse_binds[joint];
  }
  // The first clip whose name holds one of the words, in their order; -1 for none.
  int clip_like(std::initializer_list<const char*> words) const;
};

// These meshes, with all others that the same skeleton or top node carries.
std::vector<Id> whole_creature(const Document& document, const Scene& scene, const std::vector<Id>& meshes);
// A document of that creature alone, at its own place, with its rig, wings, coats and clips.
Document creature_alone(const Document& document, const Scene& scene, const std::vector<Id>& meshes);

// `make_walk`, if given, gives the creature a gait. Unless it `keeps_clips`, that is to pose it, and it has none.
// `worn` meshes are added to it.
using MakeWalk = void (*)(Document&);
std::shared_ptr<const Prototype> prototype_of(const Simulation& simulation, const std::vector<Id>& meshes,
                                              MakeWalk make_walk, const std::vector<MeshItem>& worn = {},
                                              bool keeps_clips = false);

// Writes a clip's values at a moment over `locals` and, for each mesh, `shares`.
void sample_baked(const BakedScene::Clip& clip, float seconds, std::span<Transform> locals,
                  std::span<std::vector<float>> shares);

}  // namespace pinion
