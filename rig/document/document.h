#pragma once

#include "rig/common/anatomy/part.h"
#include "rig/document/casting.h"
#include "rig/document/film.h"
#include "rig/document/origin.h"
#include "rig/document/route.h"

namespace pinion {

// What an artist has done to one generated thing, such as a feather.
struct Tweak {
  float scale = 1;
  float turn_degrees = 0;
  bool removed = false;
  Shared<Mesh> mesh;  // the artist's own, if it has polygons
  std::vector<Material> materials;
  std::vector<MorphItem> morphs;
  bool operator==(const Tweak&) const = default;
};

// A dab or a click on a coat. It is kept as a place, not on vertices, so it outlives any edit of the mesh.
struct Mark {
  // The first seven paint `value` over a radius. A `single` is one feather; a `row` point belongs to the row numbered
  // `value.x`; a `placed` one is the artist's own mesh, which reaches out by `value`.
  enum class Kind { density, length, width, lift, response, colour, comb, single, row, placed } kind = Kind::density;
  Vec3 place{0};
  Vec3 normal = kY;
  Vec3 value{0};
  float radius = 0;
  float strength = 1;
  bool operator==(const Mark&) const = default;
};
inline constexpr std::array kMarkNames{"density", "length", "width",  "lift", "response",
                                       "colour",  "comb",   "single", "row",  "placed"};

// A generator: guides and settings in, joints, controls, meshes and clips out.
struct Module {
  Id id;
  std::string kind;  // also the section of its settings, such as "body" or "gait"
  std::string name;
  Id input;  // the module that it builds on
  SettingValues settings;
  Transform frame;  // the creature's own axes, on the floor under it and on its plane of symmetry
  std::vector<Id> meshes;
  std::vector<Part> parts;
  std::map<std::string, Tweak> tweaks;  // by role; kept while the role does not exist

  // Of a coat, the joints whose skin it covers; of a light, the objects that it lights; of a cloth, its colliders.
  std::vector<Id> region;
  Shared<std::vector<Mark>> marks;

  // Of gaits, swarms and crowds.
  std::vector<Waypoint> route;
  Curve progress;  // the share of the route covered at each time; if empty, the speed decides
  std::vector<Footprint> footprints;
  std::vector<Zone> zones;
  std::vector<Id> terrain;
  std::map<int, Individual> individuals;  // by number, from 1
  Shared<Casting> casting;
  Image image;       // a light's gobo
  std::string clip;  // that the scene plays while a cloth is simulated

  Plane mirror_plane() const { return {frame.translation, frame.rotation * kX}; }
  bool operator==(const Module&) const = default;
};

struct ChannelLimits {
  bool locked = false;
  float low = -1e30F;
  float high = 1e30F;
  bool operator==(const ChannelLimits&) const = default;
};

// All that building a scene reads.
struct Setup {
  Shared<std::vector<Node>> nodes;
  std::vector<MeshItem> meshes;
  std::vector<Attribute> attributes;
  std::vector<ConstraintItem> constraints;
  std::vector<Module> modules;
  std::map<Id, std::string> names;  // the artist's, for generated items
  std::map<ChannelKey, ChannelLimits> limits;
  bool operator==(const Setup&) const = default;
};

struct SavedPose {
  std::string name;
  ChannelValues values;
  bool operator==(const SavedPose&) const = default;
};

// A picture on a plane that faces +Z before `placement`, one unit high.
struct ReferenceImage {
  Id id;
  Image image;
  Transform placement;
  float opacity = 0.6F;
  bool operator==(const ReferenceImage&) const = default;
};

// Everything that the artist authored, as a plain value that is cheap to copy.
// Keys and values of items that do not exist just now are kept, and count again when the items return.
struct Document {
  Setup setup;
  ChannelValues values;  // of channels that the playing clip does not key
  std::vector<Clip> clips;
  std::vector<SavedPose> poses;
  std::vector<ReferenceImage> references;
  std::vector<Id> hidden;
  std::vector<Id> locked;  // cannot be picked or moved
  SettingValues settings;
  int next_id = 1;
  Shared<Origin> origin;
  Film film;

  Id new_id(std::string_view kind) { return fmt::format("{}{}", kind, next_id++); }
  bool operator==(const Document&) const = default;
};

// Things that the artist should know, though the job was done.
using Notes = std::vector<std::string>;

}  // namespace pinion
