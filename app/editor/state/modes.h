#pragma once

#include "rig/coat/coat_feature.h"
#include "rig/common/skin/weight_edits.h"
#include "rig/framework/authoring/key_edits.h"
#include "viewport/overlay.h"

namespace pinion {

enum class WorkStep { model, guides, bind, features, animate, deliver };
inline constexpr int kWorkSteps = 6;
enum class Tool { move, rotate, scale, joint, place, paint, groom, feature, pin };
// What a click on a surface puts down, with the `place` tool.
enum class Placing { waypoint, emit, seek, flee, avoid, feature, limb_end };

// How the artist is working just now. None of it is saved with the project, or undone.
struct Modes {
  WorkStep step = WorkStep::model;
  Tool tool = Tool::move;
  bool local_axes = false;
  bool snap = false;
  bool keep_offset = true;
  bool blender_navigation = false;
  bool loop = true;
  ViewToggles view;
  std::vector<Id> isolated;  // if any, the only meshes shown

  Id creature;  // that is being worked on

  Id coat;                       // the one being groomed
  Mark mark{.value = Vec3(1)};   // what grooming puts down, as far as `brush` reaches
  Brush brush{.radius = 0.03F};  // with its radius as a share of the scene's size
  float pin_weight = 1;
  Id inspected_mesh;  // where the weights' numbers come from
  int inspected_vertex = -1;

  Placing placing = Placing::waypoint;
  std::string marked_role = "leg";  // what a click on a limb's end calls it
  Id directed;                      // the walk, swarm or crowd that is being worked on
  int member = 1;                   // its chosen member's number
  std::string feature;              // the one being painted

  std::string shot;   // whose clips play along with the timeline's
  Id looked_through;  // a camera

  float range_start = 0;  // of playback, in seconds
  float range_end = kInfinity;
  std::vector<KeyRef> keys;  // selected in the timeline and the graph
  ChannelValues copied_pose;
};

}  // namespace pinion
