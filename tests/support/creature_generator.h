#pragma once

#include "rig/common/anatomy/fit.h"

namespace pinion::test {

// A made-up creature with no skeleton and no weights, and the truth about it. All is in the world.
struct GeneratedCreature {
  struct Limb {
    PartKind role;  // `neck` stands for the head
    Side side;
    Vec3 place;  // inside it, near its end
  };
  std::string plan;  // a template's name, or that of a mixture
  bool fused = false;
  TriangleMesh mesh;
  std::vector<Limb> limbs;
};

inline constexpr std::array kGeneratedPlans{"biped",  "quadruped", "theropod", "bird",     "dragon", "bat",
                                            "insect", "spider",    "crab",     "scorpion", "snake",  "fish",
                                            "whale",  "octopus",   "centaur",  "wyvern"};

// The seed chooses the plan, in turn, and then its proportions, pose, ears, horns, props, floor, kind of surface,
// noise, facing and scale.
GeneratedCreature generate_creature(int seed);

// What the fit got wrong; nothing if each limb lies on a part of its own with its role and side, and there are no
// further legs, arms or wings.
std::vector<std::string> misreadings(const GeneratedCreature& creature, const BodyFit& fit);

}  // namespace pinion::test
