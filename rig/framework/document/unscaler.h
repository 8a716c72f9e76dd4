#pragma once

#include "rig/framework/document/items.h"

namespace pinion {

// A Maya joint need not inherit its parent's scale. Where that scale is uneven, import puts a helper between the two
// joints, which undoes it. Such a helper is part of the skeleton, and has this role in its id.
inline constexpr std::string_view kUnscalerRole = "unscaler";

inline bool is_unscaler(const Id& node) { return node.contains(kUnscalerRole) && !node.contains('/'); }

}  // namespace pinion
