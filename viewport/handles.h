#pragma once

#include "rig/common/anatomy/body.h"
#include "rig/framework/scene/scene.h"
#include "viewport/camera.h"
#include "viewport/lines.h"

namespace pinion {

inline constexpr Vec4 kSelectedColour{1, 1, 1, 1}, kHoveredColour{0.6F, 1, 0.75F, 1};
// Left is blue, right is red and the middle is yellow.
Vec4 colour_of(Side side);

// Whether the rig's own switches show the control: those of the inactive IK or FK mode, and fine ones, stay hidden.
bool is_shown(const Scene& scene, const Pose& pose, int node);

// The joints, controls and guides drawn over the meshes. Picking uses the very same lines.
class Handles {
 public:
  void add_joints(const Scene& scene, const Pose& pose, const std::vector<bool>& hidden);
  void add_controls(const Scene& scene, const Pose& pose, const std::vector<bool>& hidden);
  void add_guides(const Body& body);
  // Waypoints, footprints, zones, features and warnings.
  void add_marker(const Marker& marker);
  void recolour(const std::function<bool(const Id&)>& chosen, Vec4 colour);

  const std::vector<Line>& lines() const { return lines_; }
  // The nearest within a few pixels, or nothing. Controls and guides win over the joints beneath them.
  Id pick(const Camera& camera, Vec2 pixel, const std::vector<Id>& locked) const;
  // Those whose middle lies in the rectangle: only the controls or guides, if there are any.
  std::vector<Id> inside(const Camera& camera, Vec2 corner, Vec2 opposite, const std::vector<Id>& locked) const;

 private:
  struct Handle {
    Id item;
    Vec3 middle;
    bool joint;
    int first_line;
  };
  void begin(const Id& item, Vec3 middle, bool joint) { handles_.push_back({item, middle, joint, count(lines_)}); }
  int end_of(int handle) const {
    return handle + 1 < count(handles_) ? handles_[handle + 1].first_line : count(lines_);
  }

  std::vector<Handle> handles_;
  std::vector<Line> lines_;
};

// The way that each creature walks.
std::vector<Line> walk_lines(const Scene& scene);

// What each camera sees, and where each light points, but for the camera that is being looked through.
std::vector<Line> stage_lines(const Document& document, const Scene& scene, const Pose& pose, const Id& looked_through);

// A floor grid whose squares are a power of ten that suits the scene; it stands upright in front and side views.
std::vector<Line> grid_lines(const Camera& camera);

// In pixels; infinite for a line behind the camera.
float distance_on_screen(const Camera& camera, const Line& line, Vec2 pixel);

}  // namespace pinion
