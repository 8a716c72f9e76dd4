#pragma once

#include "rig/wing/kept/body_hull.h"
#include "rig/wing/kept/bone_fold.h"
#include "rig/wing/kept/sheet.h"

namespace pinion::kept {

// A feather that is a separate piece of the mesh. It keeps its shape, and only takes its place from the sheet.
struct Card {
  std::string role;           // such as "primary_03"
  std::vector<int> vertices;  // of the skin
  Vec3 quill;                 // as modelled
  Vec3 tip;
  Vec3 normal;
  float layer = 0;  // metres that it rises from the sheet when folded, to lie on the cards beneath
};

// All that is worked out about one wing. Each kind fills in what follows the hull.
struct KeptWing {
  std::shared_ptr<const WingSkeleton> skeleton;
  WingSkin skin;
  BodyHull hull;
  float clearance = 0;  // metres of air between the wing and the body

  std::vector<CarriedPoint> root;  // of a grown wing: its line along the body, from the shoulder backwards
  Vec3 hinge = kZ;                 // that it beats about
  BoneFold fold;
  Sheet sheet;
  std::vector<float> flesh;  // for each vertex, how much it is the arm's own and stays on its bones; empty for none
  std::vector<int> spars;    // the skeleton's fingers that hold up the wing
  std::vector<Card> cards;
  bool underside_sinks = false;  // folded, its lower face may go into the body
};

}  // namespace pinion::kept
