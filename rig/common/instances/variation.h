#pragma once

#include "rig/common/terrain/route.h"

// What an artist says about a crowd: how its members may differ, and what was done to single ones.
namespace pinion {

// Of one trait, such as "leg_length". 0 is the base character.
struct Bounds {
  float low = 0;
  float high = 0;
  bool operator==(const Bounds&) const = default;
};
using TraitBounds = std::map<std::string, Bounds>;
using TraitValues = std::map<std::string, float>;

// A joint of a modelling skeleton. Its weights are a field in space, so everything near it moves together.
// Places are in the world at rest, and directions in the creature's own axes.
struct ShapeFeature {
  // One touch of the brush, which takes the weight towards `weight`.
  struct Dab {
    Vec3 place{0};
    float radius = 0;
    float weight = 1;
    float strength = 1;
    bool operator==(const Dab&) const = default;
  };

  std::string name;  // also its trait's
  std::string set;
  Id mesh;  // any mesh of the character that it shapes
  Vec3 place{0};
  Vec3 reach{0};  // the radii at which its weight has faded to nothing
  Vec3 move{0};   // at a value of 1, in metres
  Vec3 grow{0};   // at a value of 1, as a share along each axis
  bool pair = false;
  std::vector<Dab> dabs;
  bool operator==(const ShapeFeature&) const = default;
};

// A type of member, such as a child.
struct MemberType {
  std::string name;
  float share = 1;
  std::vector<Id> meshes;  // its base character; empty for the crowd's own
  TraitBounds bounds;
  bool operator==(const MemberType&) const = default;
};

struct Accessory {
  Id mesh;
  Id joint;  // empty: anchored to the skin
  float chance = 0.5F;
  std::string group;  // a member wears at most one of a group
  bool operator==(const Accessory&) const = default;
};

enum class Pattern { plain, stripes, spots, checks };
inline constexpr std::array kPatternNames{"plain", "stripes", "spots", "checks"};

// How one material varies.
struct Colouring {
  std::string material;
  std::vector<Vec3> palette;  // sRGB; each member takes one in place of the material's colour
  float tint = 0.15F;
  Pattern pattern = Pattern::plain;
  bool operator==(const Colouring&) const = default;
};

// What a region of the character's colours is, which decides the colours that it may take.
enum class RegionRole { automatic, skin, hair, iris, cloth, leather, trim, coat, marking, fixed };
inline constexpr std::array kRegionRoleNames{"automatic", "skin", "hair", "iris",    "cloth",
                                             "leather",   "trim", "coat", "marking", "fixed"};
enum class Marks { automatic, none, spots, stripes, patches };
inline constexpr std::array kMarksNames{"automatic", "none", "spots", "stripes", "patches"};

// The artist's word on one region.
struct RegionRule {
  std::string name;
  RegionRole role = RegionRole::automatic;
  Marks marks = Marks::automatic;
  std::vector<Vec3> palette;  // sRGB; empty for the role's own
  bool operator==(const RegionRule&) const = default;
};

// Gives the surface about a place to a region, which may be a new one.
struct RegionDab {
  std::string region;
  Vec3 place{0};
  float radius = 0;  // 0 takes the whole patch of one colour
  bool operator==(const RegionDab&) const = default;
};

// Something that members do, such as "cheer". "idle", "walk" and "run" need none.
struct MemberState {
  std::string name;
  std::string clip;
  bool operator==(const MemberState&) const = default;
};

// When a member goes from one state to another.
struct Transition {
  enum class Trigger { time, zone, neighbour };
  std::string from;  // empty: any other
  std::string to;
  Trigger trigger = Trigger::time;
  float seconds = 0;  // for which the trigger must hold
  Vec3 place{0};      // of a zone
  float radius = 0;   // of a zone, or within which a neighbour counts; 0 suits the members
  std::string near;   // the state that the neighbour is in; empty for `to`
  float chance = 1;   // the share of members that heed it
  bool operator==(const Transition&) const = default;
};
inline constexpr std::array kTriggerNames{"time", "zone", "neighbour"};

// A normal distribution over traits: the means, plus each factor times its own standard normal number.
struct Learnt {
  // A main way in which example meshes differ. It is a trait of that name.
  struct Shape {
    Id mesh;
    MorphItem morph;
    bool operator==(const Shape&) const = default;
  };

  TraitValues means;
  std::vector<TraitValues> factors;
  std::vector<Shape> shapes;
  bool operator==(const Learnt&) const = default;
};

struct Variation {
  TraitBounds bounds;  // over the defaults
  std::vector<MemberType> types;
  std::vector<ShapeFeature> features;
  std::vector<Accessory> accessories;
  std::vector<Colouring> colourings;
  std::vector<RegionRule> region_rules;
  std::vector<RegionDab> region_dabs;
  Learnt learnt;
  std::vector<std::string> clips;  // that members choose from; empty for the setting's choice
  std::string rest_clip;           // that members blend into when they stop
  std::vector<MemberState> states;
  std::vector<Transition> transitions;
  bool operator==(const Variation&) const = default;
};

// What was done to one member of a crowd or a swarm.
struct Individual {
  bool removed = false;
  int roll = 0;  // how often it was re-rolled
  int like = 0;  // above 0, it is a copy of the member of that number
  std::string type;
  std::string clip;
  std::string build;
  TraitValues values;  // set by hand, and so kept when it is re-rolled
  bool operator==(const Individual&) const = default;
};

// A feature that stands many copies of a creature in its place.
struct Population : Routed {
  std::vector<Zone> zones;
  std::map<int, Individual> individuals;  // by number, from 1

  bool operator==(const Population&) const = default;
};
void fields(Population& population, Fields& f);
void fields(Variation& variation, Fields& f);

inline constexpr int kMostMembers = 1'000'000;
inline constexpr int kMostAccessories = 64;

}  // namespace pinion
