#pragma once

#include <optional>

#include "rig/framework/scene/assembly.h"

namespace pinion {

struct LimbIk;

// Something on the terrain that the artist can pick and drag, or a warning.
struct Marker {
  enum class Kind { waypoint, footprint, pinned_footprint, zone, feature, trouble } kind;
  Id id;
  Vec3 place;
  Vec3 normal = kY;
  float radius = 0;
  Side side = Side::centre;
  std::string message;  // of trouble
};

// A rig, which many instances may share, and the proportions of one of them.
struct Instance {
  std::shared_ptr<const Rig> rig;
  Identity identity;
};

// An IK limb, and the channel that switches it between FK and IK.
struct Limb {
  Id id;
  std::string name;
  int blend_channel;

  const LimbIk* ik;  // owned by the rig
};

// A built setup. It never changes, so any thread may read it.
struct Scene {
  Instance instance;
  // Each of these lines up with the rig's array of the same name.
  std::vector<Node> nodes;
  std::vector<MeshItem> meshes;
  struct Channel {
    ChannelKey key;
    bool locked = false;
    std::string help;
  };
  std::vector<Channel> channels;

  std::vector<Mat4> rest_worlds;
  std::vector<ConstraintItem> constraints;  // those in force
  std::vector<Limb> limbs;
  std::vector<Automation> automations;
  std::vector<SpaceSwitch> spaces;
  Products products;
  std::map<Id, std::shared_ptr<const Assembly>> outputs;  // what each feature built
  std::vector<Marker> markers;
  std::vector<Clip> clips;  // generated, under the names that their features gave them
  std::vector<SavedPose> poses;
  Notes notes;
  Box bounds;  // at rest

  std::unordered_map<Id, int> node_indices;
  std::map<ChannelKey, int> other_channels;  // all but the nodes' transforms

  const Rig& rig() const { return *instance.rig; }
  float size() const { return bounds.diagonal() > 0 ? bounds.diagonal() : 1; }
  // -1 for what does not exist.
  int node(const Id& id) const;
  int mesh(const Id& id) const;
  int channel(const ChannelKey& key) const;
  // The name that the artist sees for a node, a mesh or a constraint.
  std::string name_of(const Id& id) const;
  std::vector<int> channels_of(const Id& item) const;
  bool is_below(int node, int ancestor) const;
};

}  // namespace pinion
