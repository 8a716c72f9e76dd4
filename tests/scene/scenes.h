#pragma once

#include "rig/examples/examples.h"
#include "tests/support/testing.h"

// The project as the file `name` in the folder, with its creature called so.
inline std::string saved_as(Snapshot snapshot, const TemporaryFolder& folder, const std::string& name) {
  perform(snapshot, "rename_creature", {"name=" + name});
  write(snapshot, folder / (name + ".pinion"));
  return folder / (name + ".pinion");
}

inline const Snapshot& walking_spider() {
  static const Snapshot made{make_example("spider")};
  return made;
}

inline Clip clip_of(const Snapshot& snapshot, const std::string& name) {
  return clip_named(snapshot.document, *snapshot.scene, name);
}

inline std::vector<std::string> kinds_in(const Snapshot& snapshot) {
  std::vector<std::string> kinds;
  for (const Feature& feature : snapshot.document.setup.features) kinds.push_back(feature.kind().name);
  return kinds;
}
