#pragma once

#include "rig/framework/scene/memo.h"
#include "rig/framework/scene/scene.h"

namespace pinion {

// What earlier builds made, kept by its inputs, so that a change rebuilds only what depends on it.
// A copy is cheap and independent: a worker takes its own.
struct BuildCache {
  struct FeatureInputs {
    AnyFeature feature;
    std::vector<std::shared_ptr<const Assembly>> dependencies;
    Shared<std::vector<Node>> nodes;
    float frames_per_second = 0;
    std::vector<MeshItem> meshes;
    bool operator==(const FeatureInputs&) const = default;
  };
  struct BuiltFeature {
    FeatureInputs inputs;
    std::shared_ptr<const Assembly> output;
  };
  struct PreparedMesh {
    Shared<Weights> weights;
    int influences;
    std::shared_ptr<const Deformer> deformer;
  };
  std::map<Id, std::shared_ptr<const BuiltFeature>> features;
  std::map<Id, PreparedMesh> meshes;
  Memo simulations;
};

// Weights are limited as `export.max_influences` will limit them, so the viewport shows what the export does.
// Throws if the setup cannot be built, as when it holds a cycle.
std::shared_ptr<const Scene> build(const Document& document, BuildCache& cache);
std::shared_ptr<const Scene> build(const Document& document);

// Whether the two documents build the same scene.
bool same_scene(const Document& a, const Document& b);

}  // namespace pinion
