#pragma once

#include "core/shape/symmetry.h"
#include "rig/coat/coat.h"
#include "tests/support/fixtures.h"

namespace pinion::test {

// The first coat's feathers.
std::vector<Placement> placed(const Snapshot& creature, const Cursor& cursor = {});
// Where the points of the skin nearest to these roots at rest have gone.
std::vector<Vec3> sockets_of(const Snapshot& creature, std::span<const Placement> rest, const Cursor& cursor);
// The posed mesh "coat" of a reopened export.
TriangleMesh exported_coat(const Snapshot& exported, const Cursor& cursor);
// The share of feathers whose shaft goes down through the skin that they grow on, beyond its first tenth. Skin that
// faces them from across a gap, as a folded wing does the flank, is another part of the body, and does not count.
float share_sunk(const Snapshot& creature, const Cursor& cursor);

}  // namespace pinion::test
