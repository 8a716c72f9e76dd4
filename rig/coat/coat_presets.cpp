#include "rig/coat/coat_presets.h"

#include <nlohmann/json.hpp>

#include "core/anchors/scatter.h"
#include "resources/resources.h"
#include "rig/coat/pieces.h"

namespace pinion {
namespace {

SettingValues read_coat_preset(const std::string& name) {
  const nlohmann::json preset = nlohmann::json::parse(resources().at("coats/" + name + ".json"));
  SettingValues values;
  for (const auto& [key, value] : preset.items()) {
    values["coat." + key] = value.is_string()    ? SettingValue(value.get<std::string>())
                            : value.is_boolean() ? SettingValue(value.get<bool>())
                                                 : SettingValue(value.get<double>());
  }
  return values;
}

std::string suited_preset(const Groom& groom) {
  static const std::map<std::string, std::string> by_kind{{"feather", "songbird"}, {"scale", "reptile_scales"},
                                                          {"quill", "quills"},     {"fur", "short_fur"},
                                                          {"hair", "short_fur"},   {"round_scale", "fish_scales"}};
  if (groom.anatomy.parts.empty()) return "plain";
  if (groom.settings.contains("coat.kind")) return by_kind.at(Settings(groom.settings).choice("coat.kind"));
  switch (groom.anatomy.nature) {
    case Nature::bird:
      return "songbird";
    case Nature::reptile:
      return "reptile_scales";
    case Nature::fish:
      return "fish_scales";
    default:
      return "short_fur";
  }
}

}  // namespace

std::vector<Setting> coat_settings() {
  std::vector<std::string> presets{"automatic"};
  append(presets, resource_names("coats"));
  return {
      Setting::choice(
          "coat.preset", "Preset", presets,
          "Gives the settings that you have not changed. Automatic suits the creature; plain is even all over"),
      Setting::choice("coat.kind", "Kind", {kPieceNames.begin(), kPieceNames.end()},
                      "The built-in piece; fur is tufts, and hair is short, fine strands"),
      Setting::integer("coat.count", "Count", 1500, 0, kMostScattered, "",
                       "How many are scattered; at 0 there are only rows and single ones"),
      Setting::number("coat.spacing", "Spacing", 0, 0, 1000, "metres",
                      "Above 0, this decides how many are scattered. Sizes and rows go by it too"),
      Setting::toggle("coat.follow_anatomy", "Follow anatomy", true,
                      "Leave beaks, eyes, horns, feet and membranes bare, and size the coat by the body beneath"),
      Setting::choice("coat.cover", "Cover", {"body", "neck", "back"}, "Where a coat that follows the anatomy grows"),
      Setting::toggle("coat.painted_only", "Painted only", false, "Scatter only where density has been painted"),
      Setting::toggle("coat.mirror", "Mirror", false,
                      "Make the right side like the left, and mirror what is painted or placed"),
      Setting::number("coat.length", "Length", 1, 0.1, 10, "times", "At 1 neighbours overlap like tiles"),
      Setting::number("coat.width", "Width", 1, 0.1, 10, "times", "At 1 they leave no gap"),
      Setting::number("coat.face_size", "Size on face", 0.33, 0.2, 1, "times", "Of the size on the flank"),
      Setting::number("coat.limb_size", "Size on limbs", 0.4, 0.2, 1, "times", "Where they are thinnest"),
      Setting::number("coat.tail_length", "Length on tail", 1, 0.1, 10, "times", "For a brush, or long tail coverts"),
      Setting::number("coat.lift", "Lift", 0, -10, 80, "degrees",
                      "How far they stand off the skin, beyond what is usual for the kind"),
      Setting::number("coat.variation", "Variation", 0.25, 0, 1, "",
                      "How much length, direction and shade differ from one to the next"),
      Setting::integer("coat.seed", "Seed", 1, 0, 1000000, "", "Another seed gives another scatter and variation"),
      Setting::colour("coat.colour", "Colour", {0.45, 0.33, 0.22}, "Where the skin's own colour is not used"),
      Setting::number("coat.skin_colour", "Skin's colour", 1, 0, 1, "",
                      "How much each takes the colour of the skin beneath it"),
      Setting::number("coat.orient", "Orient by spine", 0, 0, 1, "",
                      "0 leans with the surface, and 1 with the line from the nearest bone"),
      Setting::integer("coat.links", "Links", 1, 1, 6, "joints each",
                       "Above 1 each is a chain that bends, for plumes, whiskers and tentacles"),
      Setting::choice("coat.export", "Export as", {"automatic", "joints", "weights"},
                      "A joint each, or the skin's weights alone. Automatic is a joint each up to 500, and above that "
                      "weights with a few helper joints"),
      Setting::integer("coat.helpers", "Helper joints", 96, 0, 1000, "joints",
                       "The most that an automatic export adds, where the skin's joints cannot carry the feathers"),
  };
}

SettingValues coat_preset(const Groom& groom) {
  const std::string chosen = Settings(groom.settings).choice("coat.preset");
  SettingValues values = read_coat_preset(chosen == "automatic" ? suited_preset(groom) : chosen);
  // To ask for a kind of piece is not to ask for less of the body.
  if (chosen == "automatic") values.erase("coat.cover");
  return values;
}

}  // namespace pinion
