#pragma once

#include <deque>
#include <map>
#include <optional>
#include <variant>

#include "core/math.h"

namespace pinion {

using Numbers = std::vector<double>;
using SettingValue = std::variant<bool, double, std::string, Numbers>;
using SettingValues = std::map<std::string, SettingValue>;

// The one declaration from which panels, project files, `--set` and the reference page are made.
struct Setting {
  // A `profile` is a smooth curve through evenly spaced values; a `colour` is red, green and blue in sRGB.
  enum class Type { toggle, integer, number, choice, profile, colour, vector };

  std::string key;  // "section.name" or "section.group.name"
  std::string label;
  Type type;
  SettingValue initial;
  std::string help;
  std::string unit;
  double low = 0;
  double high = 1;
  std::vector<std::string> choices;

  static Setting toggle(std::string key, std::string label, bool initial, std::string help);
  static Setting integer(std::string key, std::string label, int initial, int low, int high, std::string unit,
                         std::string help);
  static Setting number(std::string key, std::string label, double initial, double low, double high, std::string unit,
                        std::string help);
  static Setting choice(std::string key, std::string label, std::vector<std::string> choices, std::string help);
  static Setting profile(std::string key, std::string label, Numbers initial, double low, double high, std::string unit,
                         std::string help);
  static Setting colour(std::string key, std::string label, Numbers initial, std::string help);
  static Setting vector(std::string key, std::string label, Numbers initial, std::string help);

  std::string section() const { return key.substr(0, key.find('.')); }
  // Both throw, naming the key and what it accepts.
  void check(const SettingValue& value) const;
  SettingValue parse(const std::string& text) const;
  std::string accepted() const;
};

std::string to_text(const SettingValue& value);
// With commas, semicolons or spaces between them. Nothing if the text holds anything else, or no number.
std::optional<Numbers> numbers_in(std::string_view text);
// Such as "from 0 to 1", or "of 0 or more" where the other end is too far to matter; empty if both are.
std::string range_in_words(double low, double high);

const std::deque<Setting>& all_settings();
// Throws if there is no such setting.
const Setting& setting_for(const std::string& key);

// Typed access to chosen values, falling back on the declared defaults.
class Settings {
 public:
  Settings(const SettingValues& chosen) : chosen_(&chosen) {}
  const SettingValue& value(const std::string& key) const;
  bool on(const std::string& key) const { return std::get<bool>(value(key)); }
  float number(const std::string& key) const { return static_cast<float>(std::get<double>(value(key))); }
  int integer(const std::string& key) const { return static_cast<int>(std::get<double>(value(key))); }
  const std::string& choice(const std::string& key) const { return std::get<std::string>(value(key)); }
  const Numbers& numbers(const std::string& key) const { return std::get<Numbers>(value(key)); }
  Vec3 vector(const std::string& key) const { return {numbers(key)[0], numbers(key)[1], numbers(key)[2]}; }

 private:
  const SettingValues* chosen_;
};

}  // namespace pinion
