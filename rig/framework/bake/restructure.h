#pragma once

#include <functional>

#include "rig/framework/bake/baked_scene.h"

// Changes to a baked scene's nodes that leave every vertex where it was. Tracks must not be thinned yet.
namespace pinion {

// At the end of the list, holding still in every clip. Call `rearrange` once all parents are set.
int add_baked_node(BakedScene& baked, BakedScene::Node node);
// Puts parents first again, and takes out the nodes marked in `gone`, with their meshes. Those nodes must have no
// children that stay, and no weights in a mesh that stays.
void rearrange(BakedScene& baked, const std::vector<bool>& gone = {});

// Calls `change` with every node's local transform, for the stored pose (clip -1) and each frame of each clip.
void change_poses(BakedScene& baked,
                  const std::function<void(int clip, int frame, std::vector<Transform>& locals)>& change);
// The transform, then `by`, whose scale is even.
inline Transform followed_by(const Transform& local, const Transform& by) {
  return {by.translation + by.rotation * (by.scale * local.translation), normalize(by.rotation * local.rotation),
          by.scale * local.scale};
}
// Which nodes move a vertex or hold a mesh.
std::vector<bool> nodes_in_use(const BakedScene& baked);

// Turns the scene so that Z is up. Joints keep their rotations if they came with their own orients, and otherwise
// their axes turn too, so that no rotation is left on the root.
BakedScene with_z_up(BakedScene baked);

}  // namespace pinion
