#pragma once

#include "rig/common/anatomy/body.h"

namespace pinion {

// Adds a note for each doubtful part of that role. `user` is what is being built on them, such as "the walk".
inline void note_doubtful_parts(const Body& body, PartKind role, std::string_view user, Notes& notes) {
  for (const Part& part : body.parts) {
    if (part.doubtful && part.kind == role)
      notes.push_back(
          fmt::format("{} relies on '{}', which is doubtful; check its guides or mark its end", user, part.id));
  }
}

}  // namespace pinion
