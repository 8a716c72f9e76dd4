#include "rig/framework/document/feature_kind.h"

#include <unordered_map>

namespace pinion {
namespace {

struct Catalog {
  std::deque<FeatureKind> kinds;
  std::deque<Setting> settings;
  std::unordered_map<std::string, const Setting*> settings_by_key;
};

Catalog& catalog() {
  static Catalog one;
  return one;
}

}  // namespace

void add_feature_kind(FeatureKind kind) {
  std::deque<FeatureKind>& kinds = catalog().kinds;
  if (find_by_name(kinds, kind.name) != nullptr) throw Error("the catalog has a feature '{}' already", kind.name);
  add_settings(kind.settings);
  kind.order = count(kinds);
  kinds.push_back(std::move(kind));
}

void add_settings(const std::vector<Setting>& settings) {
  for (const Setting& setting : settings)
    catalog().settings_by_key[setting.key] = &catalog().settings.emplace_back(setting);
}

const std::deque<FeatureKind>& feature_kinds() { return catalog().kinds; }
const std::deque<Setting>& all_settings() { return catalog().settings; }

const FeatureKind& feature_kind(const std::string& name) {
  const FeatureKind* kind = find_by_name(feature_kinds(), name);
  if (kind == nullptr) throw Error("this version of Pinion has no '{}' feature", name);
  return *kind;
}

const Setting& setting_for(const std::string& key) {
  const auto found = catalog().settings_by_key.find(key);
  if (found == catalog().settings_by_key.end())
    throw Error("there is no setting '{}'; 'pinion settings' lists them", key);
  return *found->second;
}

bool holds_section(const Feature& feature, const std::string& section) {
  return feature.kind().name == section || feature.kind().borrowed_section == section;
}

SettingValues resolved_settings(const Feature& feature) {
  SettingValues values = feature.settings;
  if (const auto& preset = feature.kind().preset) values.merge(preset(feature));
  return values;
}

}  // namespace pinion
