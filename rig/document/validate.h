#pragma once

#include "rig/document/document.h"

namespace pinion {

// Throws, naming the item, unless every index and setting in the document is one that building can trust.
void validate(const Document& document);

}  // namespace pinion
