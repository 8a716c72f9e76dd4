#pragma once

#include "rig/framework/scene/scene.h"

// Correcting weights. All of these leave locked joints alone, and mark the vertices that they change as painted.
namespace pinion {

struct Brush {
  enum class Mode { add, replace, smooth } mode = Mode::add;
  Id joint;
  float value = 1;  // the weight to add or to reach; negative adds take away
  float strength = 0.5F;
  float radius = 0.1F;  // metres
  bool symmetric = false;
};

// One dab, around a point of the mesh as `posed` shows it. It spreads along the surface, so the other leg is safe.
void paint_weights(Document& document, const Scene& scene, const Id& mesh, const Brush& brush,
                   const DeformedMesh& posed, int triangle, Vec3 place);
// The brush at full strength on every vertex.
void flood_weights(Document& document, const Scene& scene, const Id& mesh, const Brush& brush);
void set_weight(Document& document, const Scene& scene, const Id& mesh, int vertex, const Id& joint, float weight);
void lock_joint(Document& document, const Scene& scene, const Id& mesh, const Id& joint, bool locked);
// Copies one side's weights onto the other.
void mirror_weights(Document& document, const Scene& scene, const Id& mesh, Side from);
void prune_weights(Document& document, const Scene& scene, const Id& mesh, float below);

// The skinned meshes (all, if none are given) at rest, with names in place of their joints' ids: a weights file.
std::vector<MeshItem> weights_by_name(const Document& document, const Scene& scene, const std::vector<Id>& meshes);
// Joints are matched by name; vertices by number where the topology is the same, and otherwise by position.
void load_weights(Document& document, const Scene& scene, const std::vector<MeshItem>& saved,
                  const std::vector<Id>& meshes, Notes& notes);
void transfer_weights(Document& document, const Scene& scene, const Id& from, const Id& to);

}  // namespace pinion
