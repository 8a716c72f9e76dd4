#pragma once

#include "rig/framework/document/feature_kind.h"
#include "rig/framework/scene/scene.h"

// What a feature's steps are given.
namespace pinion {

// All that a feature may read as it builds.
struct BuildContext {
  const Feature& feature;
  const Feature* input;
  const std::vector<MeshItem>& meshes;  // its own, or its input's
  const Assembly& earlier;              // for the rest transforms of authored nodes, and of its dependencies'
  float frames_per_second;

  template <class Data>
  const Data& input_as() const {
    const auto* data = dynamic_cast<const Data*>(input);
    if (data == nullptr) throw Error("'{}' would have nothing to be built on; remove it first", feature.name);
    return *data;
  }
};

struct BuildCache;

// What a feature that simulates reads and adds to, once the rig can be posed.
struct Simulation {
  const Document& document;
  const Feature& feature;
  const Pose& still;
  BuildCache& cache;
  Scene& scene;
  Rig& rig;
};

}  // namespace pinion
