#pragma once

#include "rig/framework/document/items.h"

// What an artist says about showing the scene: its shots, and how their pictures are taken apart and put together.
namespace pinion {

inline constexpr int kLatestFrame = 1'000'000;
inline constexpr float kMostAmount = 10;

struct Shot {
  std::string name;
  Id camera;
  int first_frame = 0;
  int last_frame = 0;
  std::vector<std::string> clips;  // that play together; those that loop go round for as long as it lasts
  bool operator==(const Shot&) const = default;
};

// Objects are meshes, coats, swarms and crowds. Those in neither list are unseen, but still cast shadows.
struct RenderLayer {
  std::string name;
  std::vector<Id> objects;  // empty: all but the hold-outs
  std::vector<Id> hold_outs;
  bool operator==(const RenderLayer&) const = default;
};

// In linear light, full = colour * shadow * ao + fur.
enum class Pass { full, colour, shadow, ao, fur, depth, normal, id };
inline constexpr std::array kPassNames{"full", "colour", "shadow", "ao", "fur", "depth", "normal", "id"};

struct CompositeStep {
  enum class Kind { over, multiply, add, grade, depth_blur } kind = Kind::over;
  std::string layer;  // empty: the whole scene
  Pass pass = Pass::full;
  float amount = 1;  // a share of the pass; for a grade, the saturation; for a blur, hundredths of the picture's width
  Vec3 gain{1};      // on the pass; for a grade, on the picture so far
  bool operator==(const CompositeStep&) const = default;
};
inline constexpr std::array kCompositeNames{"over", "multiply", "add", "grade", "depth_blur"};

struct Film {
  std::vector<Shot> shots;
  std::vector<RenderLayer> layers;
  std::vector<CompositeStep> composite;  // empty: the full picture as it is
  Image plate;
  bool operator==(const Film&) const = default;
};

}  // namespace pinion
