#pragma once

#include <deque>

#include "rig/framework/document/schema.h"

// How a kind of feature declares itself. Generic code calls these steps, and never asks which kind it has.
namespace pinion {

class Assembly;
struct BakeStep;
struct BuildContext;
struct Command;
struct Finding;
struct Scene;
struct Simulation;

// A function whose first parameter is a kind's own data, or a base of that.
template <class Signature>
class FeatureStep;

template <class Result, class... Arguments>
class FeatureStep<Result(Arguments...)> {
 public:
  FeatureStep() = default;
  template <class Data>
  FeatureStep(Result (*function)(const Data&, Arguments...))
      : function_([function](const Feature& feature, Arguments... arguments) {
          return function(dynamic_cast<const Data&>(feature), arguments...);
        }) {}

  explicit operator bool() const { return static_cast<bool>(function_); }
  Result operator()(const Feature& feature, Arguments... arguments) const { return function_(feature, arguments...); }

 private:
  std::function<Result(const Feature&, Arguments...)> function_;
};

// What generic code needs of a kind's data, whose type it does not know.
struct FeatureData {
  const std::type_info* type;
  AnyFeature (*make)();
  AnyFeature (*copy)(const Feature&);
  bool (*equal)(const Feature&, const Feature&);
  void (*visit)(Feature&, Fields&);
};

// `Data` derives from Feature, and has `operator==` and a function `fields`.
template <class Data>
FeatureData data_of() {
  return {&typeid(Data), [] { return AnyFeature(std::make_unique<Data>()); },
          [](const Feature& from) { return AnyFeature(std::make_unique<Data>(static_cast<const Data&>(from))); },
          [](const Feature& a, const Feature& b) { return static_cast<const Data&>(a) == static_cast<const Data&>(b); },
          [](Feature& feature, Fields& f) { fields(static_cast<Data&>(feature), f); }};
}

// When in an export a kind adds what is not in the rig.
enum class BakeStage {
  on_skin,    // before detail and joints are reduced
  instances,  // after that, and before the target's changes
  finished    // last, in the target's own names and axes
};

// All but the first three may be left out.
struct FeatureKind {
  std::string name;  // in files and ids; also the section of its settings
  std::string noun;  // as in "there is no walk yet"
  FeatureData data;

  std::vector<Setting> settings;
  std::string borrowed_section;  // another kind's settings that it holds too
  // What lies between the artist's settings and the declared defaults.
  FeatureStep<SettingValues()> preset;
  std::vector<Command> (*commands)() = nullptr;

  bool of_scene = false;   // it belongs to no creature
  bool is_object = false;  // lights and render layers can choose it, as they choose a mesh

  // Pure. It is cached by the feature, its meshes, and the results of the features that it depends on: its input,
  // those whose joints move its meshes, and any that `reads` gives.
  FeatureStep<Assembly(const BuildContext&)> build;
  FeatureStep<std::vector<Id>()> reads;
  // Once the rig can be posed. Its work goes through the simulation's memo, which keeps it off the interface thread.
  FeatureStep<void(const Simulation&)> simulate;
  FeatureStep<bool(const Document&)> simulates_first;  // others depend on it, whatever the catalog's order
  FeatureStep<bool()> plays_clips;                     // its simulation reads the document's clips and settings
  void (*after_simulations)(Scene&) = nullptr;

  BakeStage bake_stage = BakeStage::on_skin;
  void (*bake)(const BakeStep&) = nullptr;
  void (*check)(const Document&, const Scene&, std::vector<Finding>&) = nullptr;

  // Of the markers that the feature `id` put in the scene.
  void (*move_marker)(Document&, const Scene&, const Id& id, const Id& marker, Vec3 place, Vec3 normal) = nullptr;
  void (*remove_markers)(Document&, const Scene&, const Id& id, const std::vector<Id>& markers) = nullptr;
  // Throws, saying why, if a body that has been fitted again cannot carry the feature; or makes it able to.
  void (*follow_refit)(Document&, const Scene&, const Id& id) = nullptr;
  // Brings a document that was read from that format up to date, in ways that take a build.
  void (*migrate)(Document&, int format) = nullptr;

  int order = 0;  // set by the catalog: kinds are built, simulated and baked in this order
};

// The catalog. Kinds and settings are added before any other thread runs, and stay where they are.
void add_feature_kind(FeatureKind kind);
void add_settings(const std::vector<Setting>& settings);
const std::deque<FeatureKind>& feature_kinds();
// Throws for a kind that this version does not know.
const FeatureKind& feature_kind(const std::string& name);

bool holds_section(const Feature& feature, const std::string& section);
// The artist's settings over the preset's.
SettingValues resolved_settings(const Feature& feature);

}  // namespace pinion
