#pragma once

#include "rig/edit/catalog.h"

// A whole feature, as a program that uses the installed engine would write one: a spike on a joint.
struct Horn : pinion::Feature {
  pinion::Id joint;
  bool operator==(const Horn&) const = default;
};

pinion::FeatureKind horn_kind();
