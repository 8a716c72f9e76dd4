#pragma once

#include "rig/framework/command/command.h"

// The features that Pinion comes with, and the one table of all commands.
namespace pinion {

// Adds them to the catalog, with the settings that are no feature's. A program's own kinds follow, by
// `add_feature_kind`.
bool add_built_in_features();
// Any program that includes this has them before its own code runs.
inline const bool kHasBuiltInFeatures = add_built_in_features();

// Those that are no feature's, and then each kind's.
const std::deque<Command>& all_commands();
// Throws UsageError, with the nearest names, if there is none.
const Command& command_named(const std::string& name);

}  // namespace pinion
