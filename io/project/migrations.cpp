#include "io/project/migrations.h"

#include <nlohmann/json.hpp>

#include "resources/resources.h"
#include "rig/framework/document/creatures.h"
#include "rig/framework/document/feature_kind.h"
#include "rig/framework/scene/build.h"
#include "rig/framework/scene/clips.h"

namespace pinion {
namespace {

// Every kind had the fields of all kinds, and some fields meant different things to each.
void upgrade_feature(nlohmann::json& feature, const nlohmann::json& released) {
  if (!feature.is_object() || !feature["kind"].is_string()) return;
  const std::string kind = feature["kind"];
  const auto rename = [&](const char* from, const char* to) {
    if (feature.contains(from)) feature[to] = feature[from];
  };
  if (kind == "crowd") rename("casting", "variation");
  if (kind == "light") {
    rename("image", "gobo");
    rename("region", "only");
  }
  if (kind == "cloth") {
    rename("region", "colliders");
    rename("marks", "pins");
    for (nlohmann::json& pin : feature["pins"] = feature.value("pins", nlohmann::json::array())) {
      if (pin.contains("value") && pin["value"].is_array() && !pin["value"].empty()) pin["weight"] = pin["value"][0];
    }
  }
  nlohmann::json& defaults = feature["defaults"] = released["defaults"];
  std::string preset = defaults["wing.preset"];
  for (const nlohmann::json& entry : feature.value("settings", nlohmann::json::array())) {
    if (entry.is_array() && entry.size() == 2 && entry[0] == "wing.preset" && entry[1].is_string()) preset = entry[1];
  }
  if (kind == "wing" && released["wing_presets"].contains(preset)) defaults.update(released["wing_presets"][preset]);
}

// Where several creatures made a clip of one name, it was one clip, and it stays in the list beside each one's own.
// Changes to any other generated clip are tied to its creature and its beat.
void attach_generated_clips(Document& document) {
  const bool has_changes =
      std::ranges::any_of(document.clips, [](const Clip& clip) { return !clip.generated.empty(); });
  const auto is_repeated = [&](const Feature& feature) {
    return !feature.input.empty() && std::ranges::any_of(document.setup.features, [&](const Feature& other) {
      return &other.kind() == &feature.kind() && other.input != feature.input;
    });
  };
  if (!has_changes && std::ranges::none_of(document.setup.features, is_repeated)) return;
  const auto scene = build(document);
  for (const Clip& made : scene->clips) {
    const bool is_shared = std::ranges::any_of(scene->clips, [&](const Clip& other) {
      return other.generated == made.generated && other.creature != made.creature;
    });
    const auto record = std::ranges::find(document.clips, made.generated, &Clip::generated);
    if (record == document.clips.end()) {
      if (is_shared)
        document.clips.push_back({.name = made.name, .seconds = 0, .loops = made.loops, .generated = made.generated});
      continue;
    }
    record->creature = is_shared ? Id() : made.creature;
    record->beat = is_shared ? 0 : made.beat;
  }
}

}  // namespace

void upgrade_json(nlohmann::json& json) {
  const nlohmann::json released = nlohmann::json::parse(resources().at("formats/defaults_2.json"));
  json["defaults"] = released["defaults"];
  if (!json.contains("modules") || !json["modules"].is_array()) return;
  for (nlohmann::json& feature : json["modules"]) upgrade_feature(feature, released);
}

void upgrade_document(Document& document, int format, const std::string& name) {
  if (format < 3) find_creatures(document, name);
  for (const FeatureKind& kind : feature_kinds()) {
    if (kind.migrate != nullptr) kind.migrate(document, format);
  }
  if (format < 3) attach_generated_clips(document);
}

}  // namespace pinion
