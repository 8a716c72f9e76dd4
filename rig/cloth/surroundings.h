#pragma once

#include "core/cloth/cloth_solver.h"
#include "rig/cloth/cloth_feature.h"

namespace pinion {

// The scene as a cloth meets it, frame by frame: where its own mesh would be, and what it collides with.
class Surroundings {
 public:
  // All that the simulation depends on.
  struct Inputs {
    float frames_per_second = 30;
    int frames = 0;
    std::vector<MeshItem> meshes;  // the cloth's own, then the colliders
    // For each mesh and frame. One that never moves has a single frame.
    std::vector<std::vector<std::pair<std::vector<Mat4>, std::vector<float>>>> palettes_and_weights;
    bool operator==(const Inputs&) const = default;
  };

  // A clip with no curves is the still pose.
  Surroundings(const Cloth& cloth, const Simulation& simulation, const Clip& clip);
  const Inputs& inputs() const { return inputs_; }
  float frames_per_second() const { return inputs_.frames_per_second; }
  int frames() const { return inputs_.frames; }
  int sheet() const { return indices_.front(); }
  // From the cloth's mesh to the world, for each vertex.
  std::vector<Mat4> sheet_matrices(int frame) const;
  std::vector<Vec3> sheet_at(int frame) const;
  // They last until the next call.
  std::vector<Collider> colliders_between(int from, int to);

 private:
  struct Laid {
    std::optional<SurfaceQuery> surface;
    int frame = -1;
    std::vector<Vec3> travel;
  };
  int own_frame(int mesh, int frame) const { return std::min(frame, count(inputs_.palettes_and_weights[mesh]) - 1); }
  TriangleMesh surface_at(int mesh, int frame) const;

  const Scene& scene_;
  bool stand_ins_;
  std::vector<int> indices_;  // in the scene, of the inputs' meshes
  Inputs inputs_;
  std::vector<Laid> laid_;
};

}  // namespace pinion
