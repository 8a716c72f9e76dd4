#pragma once

#include "tests/support/fixtures.h"

namespace pinion::test {

// The example hawk's body with no feathers, made plumper or slimmer, deeper, longer, and with its rump raised or
// dropped. A perched one has no wing in its skeleton either.
Snapshot random_bird_body(Dice& dice, bool perched);

// With generated feathers.
Snapshot with_feathers(const Snapshot& creature, const SettingValues& settings = {});
// A model from the real ones, as a modeller hands it over: in its stored pose, with no skeleton.
Snapshot bare_model(const std::string& name);

}  // namespace pinion::test
