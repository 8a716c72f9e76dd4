#pragma once

#include "rig/common/instances/dye.h"
#include "rig/common/instances/prototype.h"
#include "rig/common/instances/variation.h"

// The members of a crowd or a swarm. They share a prototype, and each owns only a few numbers.
namespace pinion {

// One way in which members differ. All of it is linear in the trait's value, so any mix of traits is a sum.
struct Trait {
  enum class Kind { size, proportion, feature, blendshape, learnt };
  std::string name;
  Kind kind = Kind::proportion;
  Bounds bounds;                         // unless the artist says otherwise
  std::vector<Vec3> joints;              // for each node, added to its translation; may be empty
  std::vector<std::vector<Vec3>> binds;  // for each mesh and joint, how the joint moves in the mesh; may be empty
  std::vector<MorphTarget> shapes;       // for each mesh
  std::function<Vec3(int mesh, int vertex, Vec3 place)> field;  // the offset of a vertex, were it at that place
  float arm_room = 0;  // radians that hanging arms swing out at a value of 1, to clear the body
};

// A part of a character that takes one colour, such as its skin or a garment.
struct ColourRegion {
  std::string name;
  RegionRole role = RegionRole::fixed;
  Vec3 colour{0};  // its mean on the base character, linear
  Marks marks = Marks::automatic;
  std::vector<Vec3> palette;  // linear; empty for the role's own
  int matches = -1;           // an earlier region that has its colour on the base character
};

struct Member;

// A prototype with the ways that it may vary.
struct Variants {
  // A level of detail. The deformer's targets are the mesh's own, and then one for each trait.
  struct Level {
    std::shared_ptr<const Deformer> deformer;
    float error = 0;  // metres
  };
  struct Paint {
    std::vector<Material> variants;
    std::vector<Vec3> palette;  // linear
    float tint = 0;
    bool tints_hue = true;  // or else only lightness and warmth
    // A material of one colour is of one region. One with a picture, or with room for marks, has a map.
    int region = -1;
    std::shared_ptr<const DyeMap> map;
  };

  std::shared_ptr<const Prototype> prototype;
  std::vector<Trait> traits;
  std::vector<std::vector<Level>> levels;  // for each mesh, the finest first
  std::vector<std::vector<Paint>> paints;  // for each mesh and slot
  std::vector<int> accessories;            // for each mesh, its bit of `Member::worn`, or -1
  std::vector<ColourRegion> regions;
  // For each region. Empty if there are none.
  std::function<std::vector<Dye>(const Member&)> choose_dyes;

  std::vector<Dye> dyes_of(const Member& member) const {
    return choose_dyes ? choose_dyes(member) : std::vector<Dye>();
  }
};
// With no variation and one level of detail.
Variants plain_variants(std::shared_ptr<const Prototype> prototype);

struct Member {
  int number = 0;  // from 1
  int variants = 0;
  int type = 0;
  int build = -1;
  float size = 1;
  float age = 0;      // from 0 for a young adult to 1
  float variety = 1;  // how far its colours go from the base character's
  std::uint64_t seed = 0;
  std::uint64_t worn = 0;
  std::vector<float> values;  // for each of the set of variants's traits
  bool operator==(const Member&) const = default;
};

struct MemberPose {
  std::vector<Transform> local;
  std::vector<Mat4> world;
  std::vector<std::vector<float>> shares;  // for each mesh, of its own morph targets
};

class ClipPlayer;
struct InstanceSet;

// How members move. Any member can be posed at any moment, from any thread.
class InstanceMotion {
 public:
  virtual ~InstanceMotion() = default;
  virtual float seconds() const = 0;
  // Takes the member's own world, in which it rests, to the scene's.
  virtual Transform placement(const InstanceSet& instances, int member, float seconds) const = 0;
  // `pose` starts at the member's rest, and its top nodes end up placed in the scene.
  virtual void pose(const InstanceSet& instances, int member, float seconds, MemberPose& pose) const = 0;
};

struct InstanceSet {
  Id feature;
  Id steered_by;  // another feature that moves its members, if one does
  Id creature;
  std::string name;  // what its members' names start with
  std::string clip;  // that plays it
  std::vector<std::shared_ptr<const Variants>> variant_sets;
  std::vector<std::shared_ptr<const ClipPlayer>> players;  // for each set of variants of a crowd
  std::vector<std::string> types;
  std::vector<Member> members;
  std::vector<bool> left_out;  // for each member; it still takes its place, so that the others stay as they were
  std::shared_ptr<const InstanceMotion> motion;
  std::vector<Id> bases;  // the scene's meshes that it stands in for

  Id control() const { return main_control_id(feature); }
  const Variants& variants_of(int member) const { return *variant_sets[members[member].variants]; }
  const Prototype& prototype_of(int member) const { return *variants_of(member).prototype; }
  std::string name_of(int member) const { return fmt::format("{}_{:03}", name, members[member].number); }
  // Throws if there is no member of that number.
  int member_numbered(int number) const;
  bool wears(int member, int mesh) const {
    const int bit = variants_of(member).accessories[mesh];
    return bit < 0 || (members[member].worn >> bit & 1) != 0;
  }
};

// An instance set of one member, which stands at rest where its prototype does.
InstanceSet member_alone(const InstanceSet& instances, int member);

// Those that the document does not hide.
std::vector<std::shared_ptr<const InstanceSet>> shown_instance_sets(const Document& document, const Scene& scene);
// Whether a mesh of the scene is, or grows on, a creature that these stand in for.
bool is_replaced(std::span<const std::shared_ptr<const InstanceSet>> instance_sets, const Scene& scene, int mesh);
inline float instances_seconds(const InstanceSet& instances, const Scene& scene, const Pose& pose) {
  return pose.channels[scene.channel({instances.control(), "time"})];
}

void rest_prototype(const Prototype& prototype, MemberPose& pose);
void rest_member(const Variants& variants, const Member& member, MemberPose& pose);
// Puts one of the prototype's clips on a member at rest. Its joints keep the member's own lengths.
void play_on_member(const Prototype& prototype, const Member& member, const BakedScene::Clip& clip, float seconds,
                    MemberPose& pose);
void pose_member(const InstanceSet& instances, int member, float seconds, MemberPose& pose);
void update_worlds(const Prototype& prototype, MemberPose& pose);
void place_tops(const Prototype& prototype, const Transform& placement, std::span<Transform> locals);
// Where it stands, and a radius that holds it.
std::pair<Vec3, float> member_ball(const InstanceSet& instances, int member, float seconds);

// Points that a camera must hold to see all the members.
std::vector<Vec3> instances_outline(const InstanceSet& instances, float seconds);

// For the member's mesh before its `size`, which this includes.
Mat4 member_inverse_bind(const Variants& variants, const Member& member, int mesh, int joint);
void member_palette(const Variants& variants, const Member& member, int mesh, const MemberPose& pose, Palette& palette);

// One of a mesh's morph targets, carried by the traits' fields, so that points which met in the base's expression still
// meet. It is for the mesh before the member's `size`.
MorphTarget fitted_target(const Variants& variants, const Member& member, int mesh, MorphTarget target);

struct Look {
  int variant;
  Vec3 colour;                  // in place of the material's own
  const DyeMap* map = nullptr;  // if any, it makes the picture that takes the place of the material's own
};
// `dyes` are the member's.
Look look_of(const Variants& variants, const Member& member, std::span<const Dye> dyes, int mesh, int slot);

// The steps that every population has.
Assembly build_population(const Population& population, const BuildContext& context);
bool population_plays_clips(const Population& population);
void leave_out_removed(const Population& population, InstanceSet& instances);
// With its clip, and the population's markers.
void add_instances(InstanceSet instances, const Population& population, const Simulation& simulation);
void move_population_marker(Document& document, const Scene& scene, const Id& population, const Id& marker, Vec3 place,
                            Vec3 normal);
void remove_population_markers(Document& document, const Scene& scene, const Id& population,
                               const std::vector<Id>& markers);

// The population of another kind that has the same creature, as a swarm has the crowd that it steers; or null.
const Population* partner_of(const Document& document, const Population& population);
// Throws if the feature has none.
const InstanceSet& instances_named(const Scene& scene, const Id& feature);

}  // namespace pinion
