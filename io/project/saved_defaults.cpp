#include "io/project/saved_defaults.h"

#include <nlohmann/json.hpp>

#include "io/project/json_fields.h"
#include "rig/framework/document/feature_kind.h"

namespace pinion {
namespace {

// What the settings of a feature, or with none of the document, come to where the artist has said nothing.
SettingValues todays_defaults(const Feature* feature) {
  SettingValues values =
      feature != nullptr && feature->kind().preset ? feature->kind().preset(*feature) : SettingValues();
  for (const Setting& setting : all_settings()) {
    const std::string section = setting.section();
    if (feature != nullptr ? holds_section(*feature, section) : find_by_name(feature_kinds(), section) == nullptr)
      values.try_emplace(setting.key, setting.initial);
  }
  return values;
}

void record(const Feature* feature, nlohmann::json& json) {
  nlohmann::json& defaults = json["defaults"] = nlohmann::json::object();
  for (const auto& [key, value] : todays_defaults(feature)) defaults[key] = as_json(value);
}

SettingValues changed_since(const nlohmann::json& json, const Feature* feature) {
  SettingValues changed;
  if (!json.contains("defaults")) return changed;
  const nlohmann::json& saved = json["defaults"];
  for (const auto& [key, today] : todays_defaults(feature)) {
    if (!saved.contains(key)) continue;
    const std::optional<SettingValue> then = setting_from(saved[key]);
    if (!then) throw Error("its default for {} is damaged", key);
    if (*then != today) changed[key] = *then;
  }
  return changed;
}

}  // namespace

void record_defaults(const Document& document, nlohmann::json& json) {
  record(nullptr, json);
  for (int f = 0; const Feature& feature : document.setup.features) record(&feature, json["modules"][f++]);
}

void restore_defaults(const nlohmann::json& json, Document& document) {
  for (const auto& [key, value] : changed_since(json, nullptr)) {
    if (setting_for(key).section() != "constraint") {
      document.settings.try_emplace(key, value);
      continue;
    }
    for (ConstraintItem& constraint : document.setup.constraints) constraint.settings.try_emplace(key, value);
  }
  for (int f = 0; Feature & feature : document.setup.features) {
    const nlohmann::json& own = json["modules"][f++];
    // The choice of preset comes first, since today's values for the others depend on it.
    for (const auto& [key, value] : changed_since(own, &feature)) {
      if (setting_for(key).type != Setting::Type::choice) continue;
      setting_for(key).check(value);
      feature.settings.try_emplace(key, value);
    }
    feature.settings.merge(changed_since(own, &feature));
  }
}

}  // namespace pinion
