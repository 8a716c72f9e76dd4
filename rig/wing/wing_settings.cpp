#include <nlohmann/json.hpp>

#include "resources/resources.h"
#include "rig/wing/groups.h"
#include "rig/wing/wing.h"

namespace pinion {
namespace {

constexpr int kMostInGroup = 100;

std::vector<Setting> group_settings(const FeatherGroup& group) {
  const bool flight = group.role == FeatherGroup::Role::flight, tail = group.role == FeatherGroup::Role::tail;
  const char* place = tail ? "0 middle, 1 edge" : "0 shoulder, 1 elbow, 2 wrist, 3 tip";
  std::vector<Setting> settings{
      Setting::choice(group.key("sides"), "Sides", {"both", "left", "right", "none"}, "Where this group grows"),
      Setting::profile(group.key("length"), "Length", group.lengths, 0.05, 2,
                       flight || tail ? "relative" : "of the flight feather there",
                       "From the first feather to the last"),
      Setting::number(group.key("width"), "Width", group.width, 0.3, 3, "times",
                      "At 1 the feathers overlap with no gap"),
  };
  if (!group.covers.empty()) return settings;
  settings.insert(settings.begin(), Setting::integer(group.key("count"), "Count", group.count, 0, kMostInGroup,
                                                     "a side", "How many feathers"));
  append(
      settings,
      std::array{
          Setting::profile(group.key("fan"), "Fan", group.fan_degrees, -60, 120, "degrees",
                           flight || tail ? "Outwards from straight back" : "Outwards from the flight feather there"),
          Setting::number(group.key("start"), "Start", group.start, 0, tail ? 1 : 3, place,
                          "Where the first feather grows"),
          Setting::number(group.key("end"), "End", group.end, 0, tail ? 1 : 3, place, "Where the last feather grows"),
      });
  return settings;
}

std::vector<std::string> preset_names() {
  std::vector<std::string> names = resource_names("presets");
  std::ranges::stable_partition(names, [](const std::string& name) { return name == "model"; });
  return names;
}

}  // namespace

std::vector<Setting> wing_settings() {
  std::vector<Setting> settings{
      Setting::choice("wing.preset", "Preset", preset_names(),
                      "The kind of bird that gives every other setting its starting value; 'model' keeps the outline "
                      "of the modelled wing"),
      Setting::choice("wing.sides", "Sides", {"both", "left", "right"}, "Which wings get feathers"),
      Setting::number("wing.follow_model", "Follow the model", 0, 0, 1, "",
                      "How much the modelled wing, if there is one, gives the feathers their lengths"),
      Setting::number("wing.slim", "Slim the model", 1, 0, 1, "",
                      "How far the modelled wing and tail are drawn in; 0 gives the mesh back as it was"),
      Setting::number(
          "wing.hollow", "Hollow the flanks", 0, 0, 0.1, "of the wing's length",
          "For a bird that was modelled with folded wings: how far its flanks are drawn in to smooth them away"),
      Setting::number("wing.aspect_ratio", "Aspect ratio", 6, 3, 20, "span² / area", "Higher is narrower"),
      Setting::number("wing.arm_share", "Arm's share", 0.62, 0.4, 0.9, "of the wing's length",
                      "How much of the wing is bone; the primaries make up the rest"),
      Setting::vector("wing.bones", "Bones", {1, 1.2, 1},
                      "The proportions of humerus, forearm and hand that 'Fit arm to preset' gives the guides"),
      Setting::number("wing.roll", "Roll", 5, 0, 15, "degrees",
                      "How far each feather is turned on its shaft, like a tile"),
      Setting::number("wing.feather.slots", "Slots", 0.3, 0, 1, "",
                      "How much the outer primaries narrow towards the tip"),
      Setting::number("wing.feather.point", "Point", 0.4, 0, 1, "", "0 gives round tips and 1 pointed ones"),
      Setting::number("wing.feather.bow", "Bow", 0.025, 0, 0.08, "of its length",
                      "How far the shaft of a flight feather arches"),
      Setting::number("wing.feather.camber", "Camber", 1, 0, 2, "times",
                      "How far the vanes fall from the shaft, and so how the folded wing wraps the body"),
      Setting::number("wing.feather.fray", "Fray", 0, 0, 1, "", "How much the barbs split and the edges wear"),
      Setting::number("wing.colour.pattern", "Pattern", 0, 0, 1, "",
                      "How much of the modelled wing's markings the feathers carry, over the colours below"),
      Setting::colour("wing.colour.flight", "Flight feathers", {0.42, 0.31, 0.22},
                      "The secondaries, and the primaries near the quill"),
      Setting::colour("wing.colour.tip", "Wing tips", {0.15, 0.12, 0.1}, "The ends of the primaries"),
      Setting::colour("wing.colour.covert", "Coverts", {0.36, 0.24, 0.15}, "The upper side of the arm"),
      Setting::colour("wing.colour.under", "Underwing", {0.86, 0.79, 0.67}, "The underwing coverts"),
      Setting::colour("wing.colour.tail", "Tail", {0.66, 0.33, 0.16}, "The tail fan"),
      Setting::number("wing.colour.bars", "Bars", 0.5, 0, 1, "", "How dark the bars across the flight feathers are"),
      Setting::number("wing.colour.fringe", "Fringe", 0.5, 0, 1, "", "How pale the feathers' edges are"),
      Setting::number("wing.fold.height", "Height", 0, -30, 30, "degrees",
                      "Moves the folded wing up towards the back, or down the flank"),
      Setting::number("wing.fold.tips", "Tips", 0, -2, 2, "primaries' widths",
                      "Raises or drops the tips of the folded feathers"),
      Setting::number("wing.fold.press", "Press", 0.045, 0, 0.1, "of the wing's length",
                      "How far a bird's plumage yields under the folded wing, by a blendshape"),
      Setting::number("wing.fold.clearance", "Clearance", 0.004, 0, 0.1, "of the wing's length",
                      "The air between the feathers and the body"),
      Setting::number("wing.flap.rate", "Rate", 0, 0, 100, "beats a second",
                      "0 works it out from mass, span and wing area"),
      Setting::number("wing.flap.mass", "Mass", 0, 0, 100000, "kg", "0 takes the mass of a typical bird of this span"),
      Setting::number("wing.flap.downstroke", "Downstroke", 0.55, 0.3, 0.7, "of the beat",
                      "How long the wing takes to come down"),
      Setting::number("wing.flap.amplitude", "Amplitude", 75, 0, 120, "degrees",
                      "From the top of the stroke to the bottom"),
      Setting::number("wing.flap.tuck", "Tuck", 0.5, 0, 1, "", "How far the wrist and elbow close on the upstroke"),
      Setting::number("wing.flap.lag", "Lag", 0.12, 0, 0.25, "of the beat", "How far the hand trails the shoulder"),
      Setting::number("wing.flap.flex", "Flex", 0.45, 0, 1.3, "", "How far the air bends the tips"),
      Setting::number("wing.flap.bob", "Bob", 0.02, 0, 0.2, "of the wing's length", "How far the body rises and falls"),
  };
  for (const FeatherGroup& group : feather_groups()) append(settings, group_settings(group));
  return settings;
}

SettingValues wing_preset(const Wings& wings) {
  SettingValues values;
  const nlohmann::json preset =
      nlohmann::json::parse(resources().at("presets/" + Settings(wings.settings).choice("wing.preset") + ".json"));
  for (const auto& [key, value] : preset.items()) {
    values.try_emplace("wing." + key,
                       value.is_array() ? SettingValue(value.get<Numbers>()) : SettingValue(value.get<double>()));
  }
  return values;
}

}  // namespace pinion
