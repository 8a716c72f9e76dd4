#pragma once

#include "rig/common/anatomy/body.h"
#include "rig/framework/scene/assembly.h"
#include "rig/wing/arm.h"
#include "rig/wing/trunk.h"

namespace pinion {

inline constexpr int kVerticesInTask = 16384;  // of a loop over the flesh that is shared between cores

// What the wing feature reads from a body and its meshes, in the trunk's axes.
struct WingAnatomy {
  struct Wing {
    const Part* part = nullptr;
    Arm arm;  // in wing space, like the next
    // The wing that the mesh has, if any.
    TriangleMesh modelled;
    float length = 0;  // from the shoulder to the modelled tip; 0 if there is none

    float flank = 0;      // as below
    float back_fall = 0;  // how far the back drops behind the shoulder, for each metre

    // From the shoulder to the feathers' tip.
    float full_length(const Settings& settings) const {
      return length > 0 ? length : distance(arm.joints.front(), arm.joints.back()) / settings.number("wing.arm_share");
    }
    bool right() const { return part->side == Side::right; }
    // Between the trunk's axes and wing space, either way.
    template <class Value>
    Value sided(const Value& value) const {
      return right() ? mirrored(value) : value;
    }
  };
  struct Tail {
    const Part* part = nullptr;  // null if there is none
    int joint = 0;               // the guide that carries the fan
    Transform root;              // +Z along the feathers
    float length = 0;
    float half_width = 0;
    bool is_closed = false;  // as it is modelled on a bird with no spread wings
  };
  // For one vertex of the meshes, end to end.
  struct SkinVertex {
    Vec3 position;
    int wing = -1;
    float wing_weight = 0;  // how much it is part of that modelled wing
    bool tail = false;
    bool trunk = false;
    bool leg = false;
    float put_away = 0;  // how much it is a folded wing that stands off the trunk, and goes inside
    Vec3 yields{0};      // to the wing on its side, as that folds
    Vec3 sinks{0};       // to make room for a folded wing, on a bird that was modelled with it there
  };

  Transform frame;       // from the trunk's axes to the world
  bool upright = false;  // it stands as a person does, with arms beside its trunk
  std::vector<Wing> wings;
  Tail tail;
  std::vector<SkinVertex> flesh;
  std::vector<Triangle> triangles;
  float flank = 0;  // the x at which the modelled wings leave the trunk, where it is widest
  Trunk midline;    // the trunk where it crosses x = 0, which shows how high its back is
  Trunk belly;      // the trunk's lower half, which shows how wide it would be with no wings

  // Throws, naming the part, if the body has no wing that can be feathered.
  WingAnatomy(const Body& body, const std::vector<MeshItem>& meshes, const Assembly& earlier);

  std::vector<Vec3> positions() const;
  // The others stay as they were modelled.
  void keep_wings(const std::function<bool(Side)>& keeps);
};

// For edits, which have a built scene.
std::vector<MeshItem> meshes_of(const Document& document, const Body& body);
WingAnatomy anatomy_of(const Document& document, const Scene& scene, const Body& body);

// Along the spine, with +Y out of the back: so a human's wings hang down its back as a bird's lie along it.
Transform trunk_frame(const Body& body);

// The blendshape by which vertices yield, on any mesh that has such.
inline std::string press_shape_name(Side side) { return std::string("wing_fold") + suffix_of(side); }

// Where each vertex goes when the modelled wings are drawn in to slim arms, and the tail to a rump if `tail`.
std::vector<Vec3> slimmed_positions(const WingAnatomy& anatomy, float amount, bool tail);
TriangleMesh trunk_surface(const WingAnatomy& anatomy, std::span<const Vec3> positions);

// The meshes with their vertices moved there, and those of the wings bound to the arms alone.
std::vector<MeshItem> slimmed_meshes(const WingAnatomy& anatomy, std::span<const Vec3> positions, float amount,
                                     const Body& body, const std::vector<MeshItem>& meshes, const Assembly& earlier);

// Flesh for a wing that the mesh does not have, in the world.
MeshItem arm_mesh(const WingAnatomy& anatomy, const WingAnatomy::Wing& wing, const Body& body);

}  // namespace pinion
