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
  // `use_material` gives the program that it put in use, or null to leave the instance set out.
  void draw(const std::function<const gl::Program*(const InstanceSet&, const Material&)>& use_material) const;
  const MemberCounts& counts() const { return counts_; }

 private:
  struct Batch;
  struct Seen;

  Batch& batch_for(const std::shared_ptr<const InstanceSet>& instances, int variants, int mesh, int level);
  static void fill_batch(Batch& batch, const Picture::PlacedInstanceSet& placed, int mesh,
                         std::span<const Seen* const> members);

  std::map<std::tuple<const InstanceSet*, int, int, int>, std::unique_ptr<Batch>> batches_;

  MemberCounts counts_;
};

}  // namespace pinion
