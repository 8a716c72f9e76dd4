#pragma once

#include "rig/framework/document/document.h"

namespace pinion {

// Stores a setting where it belongs: on the feature or constraint `owner`; on every feature of the setting's section
// that the creature `owner` has, or with no owner that the scene has; or else on the document. Throws for an unknown
// key, a bad value or a missing feature.
void set_setting(Document& document, const std::string& key, const SettingValue& value, const Id& owner = "");
bool has_owner(const Document& document, const std::string& key, const Id& owner = "");
// What `set_setting` would change, with a preset's values filled in.
SettingValues settings_of(const Document& document, const Id& owner);
// "KEY=VALUE", as `--set` takes it.
std::pair<std::string, SettingValue> parse_setting(const std::string& assignment);

// Adds another document's creatures, meshes, skeletons, rigs and clips, with fresh ids, and names that do not clash.
// Those of its clips that are no creature's become the creature `clips_of`'s. Gives the prefix that its ids got.
std::string add_model(Document& document, const Document& other, const Id& clips_of = "");
// The same for a model that serves a creature, as terrain does, and is none itself.
std::string add_scenery(Document& document, Document other, const Id& creature = "");

}  // namespace pinion
