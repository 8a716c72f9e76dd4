#pragma once

#include "rig/common/anatomy/body.h"

// What a feature says when a body lacks the parts that it needs.
namespace pinion {

// Throws, naming the body and the cause, unless it has two or more legs that can walk.
void require_legs(const Body& body);

}  // namespace pinion
