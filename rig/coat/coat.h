#pragma once

#include "core/anchors/anchor_frames.h"
#include "rig/framework/scene/playback.h"

namespace pinion {

// One feather, scale, quill or tuft in a pose. Its piece has its root at the origin and is one unit long, along +Z.
struct Placement {
  Vec3 position;
  Quat rotation;
  Vec3 size;
  Vec2 bend;  // of each link of a chain after the first, about X and Y, in radians
  Vec3 colour;
};

// A built coat. Its feathers are not nodes, so there can be a hundred thousand: they are placed once the skin has
// been deformed, drawn as instances, and become joints only on export.
struct Coat {
  struct Piece {
    std::shared_ptr<const Deformer> deformer;
    std::vector<Material> materials;
  };
  // A point of the skin that a feather must stay above.
  struct Probe {
    Triangle corners;
    Vec3 barycentric;
  };
  // Lengths and directions are in the skin's own space.
  struct Feather {
    int number;  // from 1, through the whole coat
    int piece;
    Quat frame;  // +Y out of the skin, and +Z along the flow
    Vec3 size;
    Vec3 colour;
    float lift;      // radians above the skin beneath it
    float along;     // 0 at the head and 1 at the tail
    float response;  // to `raise`
    Vec3 chance;     // its own three numbers from -1 to 1
    std::array<Probe, 2> probes;
  };
  // The feathers on one mesh.
  struct Patch {
    Id skin;
    int top_joint;  // of the skin's; its scale is the creature's
    AnchorFrames frames;
    std::vector<Feather> feathers;
  };

  Id id;
  std::string name;
  std::vector<Piece> pieces;
  std::vector<Patch> patches;
  std::map<int, Id> controls;  // of the feathers that have one, by number
  float spacing = 0;
  int links = 1;
  float by_axis = 0;
  bool exports_joints = true;

  Id control() const { return id + "/ctl"; }

  static std::string role(int number) { return fmt::format("{:04}", number); }
  static int number_in(const std::string& role) { return static_cast<int>(std::strtol(role.c_str(), nullptr, 10)); }
  int size() const;
};

// The channels of a coat's control.
struct CoatDials {
  float raise = 0, ruffle = 0, wave = 0, wave_phase = 0, from = 0, to = 1, curl = 0, wind = 0, lag = 0;
};

// How steeply the skin rises towards a feather's probes, in radians.
float skin_slope(const Coat::Feather& feather, std::span<const Vec3> positions, Vec3 root, Quat frame, float length);

// One patch's feathers on a skin at these positions. `pushes`, if given, bend each like a wind, in its own lengths.
void place_patch(const Coat& coat, const Coat::Patch& patch, std::span<const Vec3> positions, const Palette& palette,
                 const CoatDials& dials, std::span<const Vec3> pushes, std::span<Placement> placed);

// The same in the skin's own space, with its joints where it was bound.
std::vector<Placement> placed_as_modelled(const Coat& coat, const Coat::Patch& patch, const MeshItem& skin,
                                          std::span<const Vec3> positions, const CoatDials& dials);

// All its feathers, patch by patch, at a moment of a clip. `pose` and `meshes` are those of that moment; the springy
// lag looks back along the clip, so it needs no earlier frame and loops when the clip does.
void place_coat(const Coat& coat, const Scene& scene, const Playback& playback, float seconds, const Pose& pose,
                std::span<const DeformedMesh> meshes, std::vector<Placement>& placed);

// A link of a chain in the one before it, for a feather of this length.
Transform link_in_parent(Vec2 bend, float length, int links);
// The two links that move a point of a piece at this height along +Z.
VertexWeights link_weights(float z, int links);

}  // namespace pinion
