#pragma once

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
  bool operator==(const Mark&) const = default;
};
inline constexpr std::array kMarkNames{"density", "length", "width",  "lift", "response",
                                       "colour",  "comb",   "single", "row",  "placed"};

// What an artist has said of a coat: feathers, scales, quills or fur anchored to the skin, and controls that raise
// them.
struct Groom : Feature {
  Transform frame;         // the creature's own axes
  std::vector<Id> region;  // the joints whose skin it covers; none is everywhere
  Shared<std::vector<Mark>> marks;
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
