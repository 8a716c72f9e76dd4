#pragma once

#include "core/mesh/mesh.h"
#include "rig/framework/scene/steps.h"

namespace pinion {

// A dab that holds cloth, or frees it. It is kept as a place on the mesh as it was modelled.
struct Pin {
  Vec3 place{0};
  float radius = 0;    // metres
  float weight = 1;    // 1 holds and 0 frees
  float strength = 1;  // how far it takes the cloth towards `weight`
  bool operator==(const Pin&) const = default;
};

// It simulates its one mesh, and then plays the result as blendshapes, so the viewport, coats and every export show the
// same thing. The mesh's own shape becomes the one that it has settled into at the first frame.
struct Cloth : Feature {
  Shared<std::vector<Pin>> pins;
  std::vector<Id> colliders;  // with none, all that is in its way
  std::string clip;           // that the scene plays while it is simulated

  void resize(float factor) override;
  void follow_clip(const std::string& old_name, const std::string& new_name) override;
  bool operator==(const Cloth&) const = default;
};
FeatureKind cloth_kind();

// For each vertex of the mesh as it was modelled. `to_pins` takes that to where pins are kept.
std::vector<float> pin_weights(const Cloth& cloth, const Mesh& mesh, const Mat4& to_pins);

struct SimulatedCloth {
  Id feature;
  Id mesh;
  // The generated clip that the scene played meanwhile, and whose it is. No name if it held still, or played another.
  std::string clip;
  Id creature;
  bool held_still = true;
  float frames_per_second = 30;
  std::vector<std::vector<Vec3>> frames;  // each vertex in the world, as the blendshapes show it
  std::vector<Triangle> triangles;
  MeshItem item;
  std::shared_ptr<const Deformer> deformer;
  std::vector<float> shape_seconds;  // when the settled shape, and then each added blendshape, shows whole
  float error = 0;                   // the farthest that they are from the simulation, in metres

  float seconds() const { return static_cast<float>(count(frames) - 1) / frames_per_second; }
  std::string summary() const {
    return fmt::format("the cloth '{}' is {} blendshapes, within {:.2f} mm of its simulation", item.name,
                       count(shape_seconds) - 1, 1000 * error);
  }
};

}  // namespace pinion
