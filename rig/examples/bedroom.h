#pragma once

#include "rig/framework/document/document.h"

namespace pinion {

// A bedroom by moonlight: a curtain moves at the window, and furry spiders pour over the bed.
Document make_bedroom();

}  // namespace pinion
