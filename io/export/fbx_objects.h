#pragma once

#include <map>

#include "io/fbx/record.h"
#include "rig/framework/bake/baked_scene.h"

// The pieces of the FBX writer.
namespace pinion::fbx {

using ObjectId = std::int64_t;

inline std::int64_t ticks(double seconds) { return std::llround(seconds * kTicksPerSecond); }

// Exactly on a frame if the time was meant to be.
std::int64_t key_ticks(float seconds, float frames_per_second);

// The file's objects and the connections between them.
struct Objects {
  float units_per_metre = 100;
  Record list{"Objects"};
  Record connections{"Connections"};

  // The new object is `last()` until the next is added.
  ObjectId add(const std::string& type, const std::string& name, const std::string& name_class,
               const std::string& subtype);
  Record& last() { return list.children.back(); }
  void connect(ObjectId child, ObjectId parent, const std::string& property = "");
};

void add_property(Record& properties, const std::string& name, const std::string& type, const std::string& label,
                  const std::string& flags, const std::vector<Value>& values);
std::vector<Value> triple(Vec3 vector);

struct NodeObject {
  ObjectId model = 0;             // 0 for a node that is left out
  Quat pre_rotation{1, 0, 0, 0};  // a joint's rest orientation, so that it rests with zero rotation
  RotationOrder order = RotationOrder::xyz;
  int placed_by = 0;  // the node whose translation it has: itself, or an unscaler above it that is left out
  ObjectId lens = 0;
};

// FBX's cameras look down +X.
BakedScene with_cameras_along_x(BakedScene scene);
ObjectId add_camera(const BakedScene& scene, const BakedScene::Camera& camera, Objects& objects);

// Geometry, materials, skins, morphs and the bind pose. Gives, for each mesh, the channel of each morph target.
std::vector<std::vector<ObjectId>> add_meshes(const BakedScene& scene, const std::vector<NodeObject>& nodes,
                                              Objects& objects);

void add_clip(const BakedScene& scene, const BakedScene::Clip& clip, const std::vector<NodeObject>& nodes,
              const std::vector<std::vector<ObjectId>>& morph_channels, Objects& objects);

}  // namespace pinion::fbx
