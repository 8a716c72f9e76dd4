#pragma once

#include "core/deform/weights.h"
#include "core/mesh/mesh.h"
#include "rig/common/anatomy/part.h"

namespace pinion {

// All that is known of an imported skeleton. Places are in the world, with Y up, in any one pose, size and facing.
struct SkeletonEvidence {
  struct Joint {
    Id id;
    std::string name;
    int parent = -1;  // earlier in the list; several joints may have none
    Vec3 place{0};
  };
  // For each joint, the matrix that takes what it carries from that pose to one moment of a clip.
  using Moment = std::vector<Mat4>;
  struct Clip {
    std::string name;
    std::vector<Moment> moments;  // a few, evenly spaced
  };

  std::vector<Joint> joints;
  TriangleMesh skin;  // empty for a motion
  Weights weights;    // for each point of `skin`, on `joints`
  std::vector<Clip> clips;
};

}  // namespace pinion
