#pragma once

#include <functional>

#include "rig/common/instances/instance_set.h"
#include "viewport/gl_objects.h"
#include "viewport/picture.h"

namespace pinion {

// Draws members as instances that are skinned on the card. Those out of view are not even posed, and each of the rest
// gets the coarsest level of detail whose error stays under a pixel and a half.
class InstanceRenderer {
 public:
  InstanceRenderer();
  ~InstanceRenderer();

  // With `shadows`, members just out of view are kept, at their coarsest.
  void lay_out(const Picture& picture, bool shadows);
  // Gives the program that it put in use, with those words defined, or null to leave the instance set out.
  using UseMaterial = std::function<const gl::Program*(const InstanceSet&, const Material&, const char* defines)>;
  void draw(const UseMaterial& use_material) const;
  const MemberCounts& counts() const { return counts_; }

 private:
  struct Batch;
  struct Seen;
  struct DyeTextures;

  Batch& batch_for(const std::shared_ptr<const InstanceSet>& instances, int variants, int mesh, int level);
  static std::vector<int> upload_shapes(Batch& batch, int mesh, std::span<const Seen* const> members);
  static void upload_palettes(Batch& batch, int mesh, std::span<const Seen* const> members);
  void fill_batch(Batch& batch, int chosen, int mesh, std::span<const Seen* const> members);
  std::shared_ptr<const DyeTextures> textures_of(const std::shared_ptr<const DyeMap>& map);

  std::map<std::tuple<const InstanceSet*, int, int, int>, std::unique_ptr<Batch>> batches_;
  std::map<const DyeMap*, std::shared_ptr<const DyeTextures>> dye_textures_;  // while a batch uses them
  MemberCounts counts_;
};

}  // namespace pinion
