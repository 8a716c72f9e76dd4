#pragma once

#include "core/shape/interior.h"
#include "rig/common/anatomy/templates.h"

namespace pinion {

// Which way a creature stands, and which of its extremities is which part.
struct Stance {
  Transform frame;  // from the creature's axes to the world
  bool symmetric = false;
  std::shared_ptr<const SurfaceQuery> surface;  // in the creature's axes, like everything below
  std::shared_ptr<const Interior> interior;
  Box box;
  struct Match {
    int voxel;
    float cost;
    std::vector<Vec3> way;  // from the tip to the core, or for a slender limb to its root
  };
  std::map<Id, Match> tips;  // by part, for both sides
  float cost = kInfinity;

  // From a template's box to this creature's.
  Vec3 placed(Vec3 typical) const {
    return box.centre() + box.extent() * Vec3(typical.x / 2, typical.y - 0.5F, typical.z / 2);
  }
  Vec3 position(int voxel) const { return interior->voxels()[voxel].position; }
};

Stance find_stance(const TriangleMesh& mesh, const BodyTemplate& shape);
// For trying several templates on one mesh, which share most of the work.
std::function<Stance(const BodyTemplate&)> stance_finder(const TriangleMesh& mesh);

// The template's pieces with each pair written out.
std::vector<BodyTemplate::Piece> both_sides(const BodyTemplate& shape);

}  // namespace pinion
