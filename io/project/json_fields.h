#pragma once

#include <nlohmann/json_fwd.hpp>

#include "rig/framework/document/document.h"

// A document as JSON, with its large arrays apart. docs/files.md has the form.
namespace pinion {

nlohmann::json as_json(const Document& document, std::string& arrays);
// Throws, naming the part, for one that is damaged.
Document document_from(const nlohmann::json& json, std::string_view arrays);

nlohmann::json as_json(const SettingValue& value);
// Nothing if it is of no type that a setting has.
std::optional<SettingValue> setting_from(const nlohmann::json& json);

}  // namespace pinion
