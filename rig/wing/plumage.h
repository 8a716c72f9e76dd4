#pragma once

#include "core/schedule/rig.h"
#include "rig/wing/fold.h"
#include "rig/wing/stack.h"
#include "rig/wing/wing.h"

// The operations that pose feathers and fold arms.
namespace pinion {

// One wing's feathers, or the tail's.
struct Fan {
  // The channels of its main control.
  enum Dial { fold, spread, flex_tip, flex_middle, flex_end, twist, alula, layering, wind, gust, cup, kDials };
  using Dials = std::array<float, kDials>;

  // A control that rides with the feathers and turns those near it.
  struct Handle {
    Seat seat;
    int node = -1;
  };
  struct Feather {
    Seat seat;
    BladeForm form;
    Vec3 main_shares{0};   // of the three main handles: tip, middle and body end
    Vec3 group_shares{0};  // of its group's three handles
    int first_group_handle = 0;
    float spread_radians = 0;
    float flex_gain = 1;
    float twist_gain = 0;
    float wind_gain = 0;
    bool alula = false;
    bool flexes_by_shape = false;  // a blendshape bends it, so its joints do not
    int control = -1;
    int joint = -1;
    int second_joint = -1;
  };

  Arm arm;
  bool mirror = false;
  bool is_tail = false;
  std::vector<Feather> feathers;  // the lowest first
  std::vector<Handle> handles;    // the main ones first
  Stack::Ground ground;
  Vec3 closed_tail_tip{0};  // at rest
  float full_cup = 0;       // the camber that the blendshape adds
  float folded_width = 1;   // of each feather, in its spread width
  std::vector<int> bones;   // nodes
  std::array<int, kDials> dials{};

  // With nothing keyed but the fold.
  static Dials dials_at(float fold_value);
  void start_stack(Stack& stack, float fold_value, float scale, std::span<const Blade> tail) const;
  Transform placed(const Seat& seat, const PosedArm& posed, float fold_share) const;
  // Before stacking. `turn` is the sum of its handles' and its own control's angles, in radians.
  Blade wanted(const Feather& feather, const PosedArm& posed, const Dials& values, Vec3 turn) const;
};

// The mean of its feathers' tips.
Vec3 tail_tip(std::span<const Blade> tail);

// Poses every feather from the arms, the dials and the controls, and then stacks them.
struct Plumage : Operation {
  std::shared_ptr<const Trunk> trunk;
  std::shared_ptr<const Trunk> folded_trunk;
  int chest = -1;
  Mat4 frame_in_chest{1};
  std::vector<Fan> fans;                      // the tail first, since wings may lie on it
  std::vector<std::vector<Mat4>> from_rests;  // for each fan and bone, from the trunk's axes into the bone at rest

  // The feathers of each fan at rest, in wing space.
  std::vector<std::vector<Blade>> at_rest() const;

  Dependencies dependencies(const Rig& rig) const override;
  void run(const Evaluation& now) const override;
};

// Folds and scales an arm through the offsets of its FK and IK controls, so the animator's keys add on top in either
// mode. Keys on the joints themselves, as an imported clip has, give way to the fold.
struct ArmFold : Operation {
  struct Bone {
    int joint;
    int offset;
    Quat rest;  // in wing space
  };
  struct IkOffset {
    int node = -1;
    Transform rest;
  };

  std::shared_ptr<const Fold> fold;
  Arm arm;
  bool mirror = false;
  std::vector<Bone> bones;
  std::vector<Bone> collar;  // any joints between the trunk and the shoulder
  IkOffset hand;
  IkOffset pole;
  int fold_channel = -1;
  int scale_channel = -1;

  Dependencies dependencies(const Rig& rig) const override;
  void run(const Evaluation& now) const override;
};

// A bird's radius and ulna close the wrist as the elbow closes.
struct WristCoupling : Operation {
  std::shared_ptr<const Fold> fold;
  int elbow = -1;
  int wrist = -1;
  Vec3 elbow_hinge = kY;  // in the elbow at rest
  Vec3 wrist_hinge = kY;  // in the wrist's parent
  Vec3 normal = kY;       // in wing space
  float sense = 1;        // -1 on a right wing
  int amount_channel = -1;
  int fold_channel = -1;

  Dependencies dependencies(const Rig& rig) const override;
  void run(const Evaluation& now) const override;
};

}  // namespace pinion
