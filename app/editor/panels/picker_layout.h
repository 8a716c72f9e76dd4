#pragma once

#include "rig/framework/scene/scene.h"

namespace pinion {

// A creature's controls as a diagram on a grid: the head is up, and the limbs go out sideways in rows of their own.
struct PickerLayout {
  struct Button {
    Vec2 place;  // +x is the creature's left, and +y is towards its head
    int node;    // -1 for a limb's IK/FK switch
    int limb = -1;
    float size = 1;
  };
  std::vector<Button> buttons;
  std::vector<std::array<Vec2, 2>> links;
};

struct PickerSubject {
  std::string name;
  Id body;       // its feature, if it has one
  int top = -1;  // otherwise the top joint of its skeleton
};

std::vector<PickerSubject> picker_subjects(const Document& document, const Scene& scene);
PickerLayout lay_out_picker(const Document& document, const Scene& scene, const PickerSubject& creature);

}  // namespace pinion
