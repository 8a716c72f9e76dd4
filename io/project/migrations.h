#pragma once

#include <nlohmann/json_fwd.hpp>

#include "rig/framework/document/document.h"

// From the formats of earlier releases. Format 2 only added to format 1.
namespace pinion {

// Rewrites the JSON of format 1 or 2 as format 3 has it.
void upgrade_json(nlohmann::json& json);
// What is left to do once it has been read and validated. The only creature is called `name`.
void upgrade_document(Document& document, int format, const std::string& name);

}  // namespace pinion
