#pragma once

#include "tests/support/fixtures.h"

namespace pinion::test {

// The most weight that any vertex has from both of two joints.
float most_shared(const Skin& skin, const Id& first, const Id& second);

// With the captured run as a clip "run".
Snapshot with_run(const Snapshot& character);
// The most that an edge of the last mesh grows in that run, as a share of the model's size.
float growth_in_run(const Snapshot& character);

// How many groups the surface's pieces form, if those whose boxes come within `reach` metres hold together.
int loose_groups(const TriangleMesh& surface, float reach);

}  // namespace pinion::test
