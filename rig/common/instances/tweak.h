#pragma once

#include "rig/framework/document/fields.h"

namespace pinion {

// What an artist has done to one generated thing, such as a feather.
struct Tweak {
  float scale = 1;
  float turn_degrees = 0;
  bool removed = false;
  Shared<Mesh> mesh;  // the artist's own, if it has polygons
  std::vector<Material> materials;
  std::vector<MorphItem> morphs;
  // Of one in a coat: where its root is, in the space of the coat's marks. Zero `normal` if it goes by its number.
  Vec3 place{0};
  Vec3 normal{0};
  bool operator==(const Tweak&) const = default;
};

inline void fields(Tweak& tweak, Fields& f) {
  f("scale", tweak.scale);
  f("turn_degrees", tweak.turn_degrees);
  f("removed", tweak.removed);
  f("mesh", tweak.mesh);
  f("materials", tweak.materials);
  f("morphs", tweak.morphs);
  f("place", tweak.place);
  f("normal", tweak.normal);
  if (!f.validating()) return;
  const std::string name = "feather";
  validate(*tweak.mesh, name);
  for (const MorphItem& morph : tweak.morphs) validate(morph, count(tweak.mesh->positions), name);
}

}  // namespace pinion
