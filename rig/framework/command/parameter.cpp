#include "rig/framework/command/parameter.h"

#include <fmt/format.h>

namespace pinion {
namespace {

using Type = Parameter::Type;

constexpr std::array kTypeNames{"toggle", "integer", "number",  "choice", "text",  "texts",
                                "vector", "points",  "numbers", "item",   "items", "channel",
                                "clip",   "feature", "model",   "models", "image", "file"};

bool fits_numbers(const Parameter& parameter, const Numbers& numbers) {
  const bool in_range =
      std::ranges::all_of(numbers, [&](double each) { return each >= parameter.low && each <= parameter.high; });
  return in_range && (parameter.type == Type::vector   ? count(numbers) == 3
                      : parameter.type == Type::points ? count(numbers) % 3 == 0
                                                       : parameter.type == Type::numbers);
}

bool fits(const Parameter& parameter, const Argument& value) {
  const Type type = parameter.type;
  if (const auto* numbers = std::get_if<Numbers>(&value)) return fits_numbers(parameter, *numbers);
  if (const auto* number = std::get_if<double>(&value)) {
    return *number >= parameter.low && *number <= parameter.high &&
           (type == Type::number || (type == Type::integer && *number == std::round(*number)));
  }
  if (const auto* text = std::get_if<std::string>(&value))
    return type == Type::choice ? contains(parameter.choices, *text)
                                : type == Type::text || type == Type::texts || type >= Type::item;
  if (std::holds_alternative<Ids>(value)) return type >= Type::item && type <= Type::feature && type != Type::clip;
  return std::holds_alternative<bool>(value) ? type == Type::toggle : parameter.is_list();
}

}  // namespace

Argument argument_for(std::span<const Vec3> points) {
  Numbers numbers;
  for (const Vec3 point : points) append(numbers, std::array{point.x, point.y, point.z});
  return numbers;
}

Argument argument_for(const SettingValue& value) {
  return std::visit([](const auto& held) { return Argument(held); }, value);
}

std::string to_text(const Argument& value) {
  return std::visit(
      []<class Held>(const Held& held) {
        if constexpr (std::is_same_v<Held, Ids>) {
          return fmt::format("{}", fmt::join(held.ids, ","));
        } else if constexpr (std::is_same_v<Held, Texts>) {
          return fmt::format("{}", fmt::join(held, ","));
        } else {
          return to_text(SettingValue(held));
        }
      },
      value);
}

Parameter::Parameter(const char* name, Type kind, const char* meaning)
    : key(name), type(kind), help(meaning), label(name) {
  std::ranges::replace(label, '_', ' ');
  label[0] = static_cast<char>(std::toupper(label[0]));
}

Parameter Parameter::initially(Argument value) && {
  initial = std::move(value);
  return std::move(*this);
}

Parameter Parameter::optional() && {
  is_optional = true;
  return std::move(*this);
}

Parameter Parameter::unasked() && {
  is_asked = false;
  return std::move(*this);
}

Parameter Parameter::within(double least, double most) && {
  low = least;
  high = most;
  return std::move(*this);
}

Parameter Parameter::labelled(const char* text) && {
  label = text;
  return std::move(*this);
}

Parameter Parameter::from(Source supplier) && {
  source = supplier;
  return std::move(*this);
}

std::string Parameter::type_name() const { return kTypeNames[static_cast<int>(type)]; }

std::string Parameter::accepted() const {
  const std::string range = range_in_words(low, high);
  const std::string limits = range.empty() ? "" : " " + range;
  switch (type) {
    case Type::toggle:
      return "true or false";
    case Type::integer:
      return "a whole number" + limits;
    case Type::number:
      return "a number" + limits;
    case Type::choice:
      return fmt::format("one of {}", fmt::join(choices, ", "));
    case Type::text:
      return "text";
    case Type::vector:
      return "X,Y,Z";
    case Type::points:
      return "X,Y,Z X,Y,Z ...";
    case Type::numbers:
      return "numbers" + limits;
    case Type::channel:
      return "ITEM.CHANNEL";
    case Type::texts:
      return "names, with commas between";
    case Type::items:
      return "names or patterns, with commas between";
    case Type::item:
    case Type::clip:
    case Type::feature:
      return "a name";
    default:
      return type == Type::models ? "files" : "a file";
  }
}

void Parameter::check(const Argument& value) const {
  if (!fits(*this, value)) throw UsageError("{} must be {}, not '{}'", key, accepted(), to_text(value));
}

Argument Parameter::parse(const std::string& text) const {
  Argument value = text;
  const std::optional<Numbers> numbers = numbers_in(text);
  if (type == Type::toggle && contains(std::array{"true", "on", "1"}, text)) value = true;
  if (type == Type::toggle && contains(std::array{"false", "off", "0"}, text)) value = false;
  if ((type == Type::integer || type == Type::number) && numbers && count(*numbers) == 1) value = numbers->front();
  const bool is_numbers = type == Type::vector || type == Type::points || type == Type::numbers;
  if (is_numbers && (numbers || text.empty())) value = numbers.value_or(Numbers());
  if (!fits(*this, value)) throw UsageError("{} must be {}, not '{}'", key, accepted(), text);
  return value;
}

namespace parameter {

Parameter toggle(const char* key, const char* help) { return {key, Type::toggle, help}; }
Parameter integer(const char* key, const char* help) { return {key, Type::integer, help}; }
Parameter number(const char* key, const char* help) { return {key, Type::number, help}; }
Parameter text(const char* key, const char* help) { return {key, Type::text, help}; }
Parameter texts(const char* key, const char* help) { return {key, Type::texts, help}; }
Parameter vector(const char* key, const char* help) { return {key, Type::vector, help}; }
Parameter points(const char* key, const char* help) { return {key, Type::points, help}; }
Parameter numbers(const char* key, const char* help) { return {key, Type::numbers, help}; }
Parameter item(const char* key, const char* help) { return {key, Type::item, help}; }
Parameter items(const char* key, const char* help) { return {key, Type::items, help}; }
Parameter channel(const char* key, const char* help) { return {key, Type::channel, help}; }
Parameter model(const char* key, const char* help) { return {key, Type::model, help}; }
Parameter models(const char* key, const char* help) { return {key, Type::models, help}; }
Parameter image(const char* key, const char* help) { return {key, Type::image, help}; }
Parameter clip_name(const char* key, const char* help) { return {key, Type::clip, help}; }

Parameter choice(const char* key, const char* help, Texts choices) {
  Parameter made(key, Type::choice, help);
  made.choices = std::move(choices);
  return made;
}

Parameter file(const char* key, const char* help, const char* pattern) {
  Parameter made(key, Type::file, help);
  made.choices = {pattern};
  return made;
}

Parameter which(const char* kind) {
  Parameter made("feature", Type::feature, "Which one, if there are several");
  made.choices = {kind};
  return std::move(made).optional().from(Source::feature);
}

std::vector<Parameter> at_cursor(std::vector<Parameter> others) {
  others.push_back(clip_name("clip", "With none, the still pose").optional().from(Source::clip));
  others.push_back(number("time", "In seconds").within(0, 1e9).initially(0.0).from(Source::time));
  others.push_back(
      integer("layer", "From 1; 0 is the clip's own keys").within(0, 1e9).initially(0.0).from(Source::layer));
  others.push_back(toggle("auto_key", "Key channels that have no keys yet").initially(true).from(Source::auto_key));
  return others;
}

}  // namespace parameter

}  // namespace pinion
