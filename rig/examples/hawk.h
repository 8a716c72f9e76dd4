#pragma once

#include "rig/framework/document/document.h"

namespace pinion {

// A red-tailed hawk at life size, rigged and feathered.
Document make_hawk();

}  // namespace pinion
