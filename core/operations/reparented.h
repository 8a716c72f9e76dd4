#pragma once

#include "core/schedule/rig.h"

namespace pinion {

// For a node that the rig hangs from a new parent, while clips key it in the hierarchy that it came with: gives it the
// local transform that puts it, relative to the new parent, where those channels alone would. So the clips play as they
// did, and whatever else moves the new parent now carries the node too. It must come before FK, IK and constraints.
struct Reparented : Operation {
  struct Link {
    int node;
    Transform rest;  // in its old parent
  };
  int node = -1;
  // Down the old hierarchy, from below the common ancestor of the node and its new parent.
  std::vector<Link> to_node;
  std::vector<Link> to_parent;

  Dependencies dependencies(const Rig& rig) const override;
  void run(const Evaluation& now) const override;
};

}  // namespace pinion
