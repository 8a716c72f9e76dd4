#pragma once

#include "rig/common/anatomy/part.h"
#include "rig/common/instances/tweak.h"
#include "rig/framework/scene/steps.h"

namespace pinion {

// A dab or a click on a coat. It is kept as a place, not on vertices, so it outlives any edit of the mesh.
struct Mark {
  // The first seven paint `value` over a radius. A `single` is one feather; a `row` point belongs to the row numbered
  // `value.x`; a `placed` one is the artist's own mesh, which reaches out by `value`.
  enum class Kind { density, length, width, lift, response, colour, comb, single, row, placed } kind = Kind::density;
  Vec3 place{0};
  Vec3 normal = kY;
  Vec3 value{0};
  float radius = 0;
  float strength = 1;
  float hardness = 0.4F;  // the share of the radius that gets the full strength
  bool operator==(const Mark&) const = default;
};
inline constexpr std::array kMarkNames{"density", "length", "width",  "lift", "response",
                                       "colour",  "comb",   "single", "row",  "placed"};

// The sort of creature, as far as it decides what grows on it, and where.
enum class Nature { beast, bird, reptile, fish, person, arthropod };

// A creature as its coat knows it. It is kept with the coat, so that a mesh needs no skeleton to be groomed.
struct CoatAnatomy {
  Nature nature = Nature::beast;
  std::vector<Part> parts;  // at rest; none if the mesh is no creature. Their `joints` are given for fitted ones too
  bool operator==(const CoatAnatomy&) const = default;
};

// What an artist has said of a coat: feathers, scales, quills or fur anchored to the skin, and controls that raise
// them.
struct Groom : Feature {
  Transform frame;         // the creature's own axes
  std::vector<Id> region;  // the joints whose skin it covers; none is everywhere
  CoatAnatomy anatomy;
  std::vector<Id> over;  // the coats that its skin had already
  Shared<std::vector<Mark>> marks;
  // The count is shared over the skin that this many of the first marks leave covered. Later ones take feathers away
  // or add them, and move no other.
  int settled_marks = 0;
  // By role. One that has a place keeps its role, and with it its control's keys, whatever its number becomes.
  std::map<std::string, Tweak> tweaks;

  Plane mirror_plane() const { return {frame.translation, frame.rotation * kX}; }
  std::optional<Plane> symmetry() const override { return mirror_plane(); }
  void resize(float factor) override;
  bool operator==(const Groom&) const = default;
};
FeatureKind coat_kind();

// The role whose mesh, if any, stands in for the built-in piece.
inline constexpr auto kWholeCoat = "all";

}  // namespace pinion
