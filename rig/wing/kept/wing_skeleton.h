#pragma once

#include "rig/common/anatomy/body.h"
#include "rig/framework/scene/assembly.h"
#include "rig/wing/kept/carried_point.h"

namespace pinion::kept {

// A finger as the rig has it.
struct FingerChain {
  std::string name;
  std::vector<Id> joints;    // one for each guide
  std::vector<Id> controls;  // the FK control of each bone
  std::vector<Vec3> guides;  // in the world
  bool skinned = true;       // the mesh is bound to it
};

// One wing's bones, and every joint that moves the creature's skin, in wing space. It knows three poses: as the mesh
// was *modelled*, as the file *stores* it (the rig's rest pose), and *spread* level for flight.
struct WingSkeleton {
  struct Bone {
    Id control;
    int parent = -1;
    Vec3 start;  // as stored
    Vec3 end;
    Mat3 axes;                // of its joint
    Quat spread{1, 0, 0, 0};  // from stored to spread
    Mat3 to_shift{1};         // from wing space to its joint's translation channels
    // Some riggers start a finger at its knuckle. It then swings about the wrist, as if it reached back to there.
    std::optional<Vec3> pivot;
    Vec3 root() const { return pivot.value_or(start); }
    Vec3 spread_way() const { return spread * (end - root()); }
  };
  struct Finger {
    FingerChain chain;
    int first = 0;  // into `bones`
    int end() const { return first + count(chain.controls); }
  };
  struct Joint {
    Id id;
    int bone = -1;                    // the wing's bone that carries it, if any
    PartKind role = PartKind::spine;  // of its limb
    Mat4 to_joint{1};                 // from where the mesh was modelled, into the joint's own space
    Mat4 stored{1};                   // its motion in the stored pose
  };
  static constexpr int kChest = 0;  // of `joints`; the bones' own come next

  const Part* part = nullptr;
  Mat4 to_world{1};
  Mat4 from_world{1};
  std::vector<Bone> bones;  // the arm's out to its tip, and then the fingers'
  int arm_bones = 0;
  // The bones that start at these joints. An arm of two bones has its elbow at its wrist.
  int shoulder = 0;
  int elbow = 0;
  int wrist = 0;
  std::vector<Finger> fingers;
  std::vector<Joint> joints;
  std::vector<Mat4> from_meshes;  // for each mesh, from its own space to where it was modelled

  // `more_fingers` are those that the body does not have. Bones before `first_folding` are collar bones, which
  // stay with the trunk. Throws if the wing has no length.
  WingSkeleton(const Body& body, const Part& wing, int first_folding, std::span<const FingerChain> more_fingers,
               const std::vector<MeshItem>& meshes, const Assembly& nodes);

  static int joint_of(int bone) { return bone + 1; }
  int joint_named(const Id& id) const;
  bool folds(int joint) const { return joints[joint].bone >= shoulder; }
  bool is_stored_spread() const;
  // Radians by which the spread arm is lowered for flight. One that was modelled raised stays partly so.
  float excess_dihedral() const;
  // A point of a bone, from 0 at its start to 1 at its end.
  CarriedPoint on_bone(int bone, float share) const;

  // `turns` has each bone's turn from its stored pose. The first gives how each bone has moved from there;
  // `open` goes from 0 in the stored pose to 1 once the wing is spread or folded.
  void place_bones(std::span<const Quat> turns, float open, std::vector<Mat4>& moves) const;
  Motions motions(std::span<const Quat> turns) const;
  Motions spread_motions() const;
};

// Radians backwards from straight out, seen from above.
inline float heading_of(Vec3 way) { return std::atan2(-way.z, way.x); }
inline Vec3 way_at(float heading) { return {std::cos(heading), 0, -std::sin(heading)}; }

}  // namespace pinion::kept
