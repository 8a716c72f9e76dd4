#pragma once

#include <nlohmann/json_fwd.hpp>

#include "rig/framework/document/document.h"

// A project records the defaults and presets that it was made with, so that a later change of them leaves it as it was.
namespace pinion {

// Adds "defaults" to the JSON of the document, and to each of its features'.
void record_defaults(const Document& document, nlohmann::json& json);
// Each that differs from today's becomes a setting of the document's own.
void restore_defaults(const nlohmann::json& json, Document& document);

}  // namespace pinion
