#pragma once

#include "rig/edit/workspace.h"

namespace pinion::test {

// Measures wings that keep their mesh, from the skinned triangles alone. The wing is every triangle that has a corner
// with most of its weight on a wing's joints, and so includes the arm and the fingers; the body is all the others.
class KeptWingMeasures {
 public:
  explicit KeptWingMeasures(const Snapshot& creature);

  struct Figures {
    float stretched_share = 0;  // of the wing's edges: those more than a fifth longer than they were modelled
    int crossing_edges = 0;     // of the wing, through a triangle of the body
    float width = 0;            // of the whole creature
  };
  Figures at(const Cursor& cursor) const;
  // The worst of each over seven moments of the clip.
  Figures worst_in(const std::string& clip) const;

 private:
  struct Edge {
    int from;
    int to;
    float length;
    bool is_rooted;  // it is in the body at rest, as a grown wing's root is
  };
  std::vector<bool> crossings(std::span<const Vec3> places) const;

  Snapshot creature_;
  std::vector<int> creature_vertices_;  // all but a floor's
  std::vector<int> welded_;
  std::vector<Edge> edges_;
  std::vector<Triangle> body_;
};

}  // namespace pinion::test
