#pragma once

#include "rig/wing/kept/body_hull.h"
#include "rig/wing/kept/sheet.h"

namespace pinion::kept {

// Shifts a sheet's knots until the skin that they carry is neither stretched nor in the body. It projects one
// constraint at a time, as position-based dynamics does, but always from the pose as given and with no memory, so the
// result depends on that pose alone.
class Relaxation {
 public:
  // The fold is relaxed when the wing is built; these few rounds see to whatever else a pose does.
  static constexpr int kLiveRounds = 12;

  // A vertex, with weights on the skeleton's joints and, numbered on from those, on the knots.
  struct Vertex {
    Vec3 place;
    VertexWeights weights;
    float sink = 0;  // how far it may go into the body, unseen
  };

  Relaxation() = default;
  // `spread` has the motions of the joints and then of the knots. Skin that is nearer to the body in that pose than
  // `clearance` may stay as near.
  Relaxation(std::vector<Vertex> vertices, std::span<const Triangle> triangles, const Motions& spread, int first_knot,
             BodyHull hull, float clearance);

  void solve(const Motions& motions, int rounds, std::vector<Vec3>& shifts) const;
  const std::vector<Vertex>& vertices() const { return vertices_; }

 private:
  // How a sum of vertices moves with the knots.
  struct Leverage {
    std::vector<Influence> terms;
    float give = 0;  // the share of an error that one projection hands to the terms
    Vec3 moved(std::span<const Vec3> shifts) const;
    void push(Vec3 by, std::span<Vec3> shifts) const;
  };
  struct Edge {
    int from;
    int to;
    float longest;
    Leverage leverage;
  };
  struct Probe {
    Triangle corners;  // it is their mean
    float least_height;
    float least_x;
    Leverage leverage;
  };
  Leverage leverage_of(std::span<const Influence> vertex_factors) const;
  std::vector<Vec3> skin_at(const Motions& motions) const;

  std::vector<Vertex> vertices_;
  std::vector<Edge> edges_;
  std::vector<Probe> probes_;
  BodyHull hull_;
  int first_knot_ = 0;
  float near_ = 0;
};

}  // namespace pinion::kept
